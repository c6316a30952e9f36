// Synchronized callees, on an object that escapes and on one that does not.
public class Locks {
    static class Counter {
        int count;
        synchronized void add(int x) { count += x; }
        synchronized int get() { return count; }
    }
    static final Counter SHARED = new Counter();
    static int work(int i) {
        Counter own = new Counter();
        own.add(i);
        SHARED.add(1);
        return own.get() + SHARED.get();
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
