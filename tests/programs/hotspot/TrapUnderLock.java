// A trap needs a removed object, and its lock, back.
public class TrapUnderLock {
    static class Tally { int sum; }
    static Tally kept;
    static int work(int i) {
        Tally tally = new Tally();
        synchronized (tally) {
            tally.sum = i;
            if (i == 15_000) kept = tally;
            return tally.sum;
        }
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
