// One class of three has 96% of the calls.
public class MajorReceiver {
    interface Op { int apply(int x); }
    static class Add implements Op { public int apply(int x) { return x + 7; } }
    static class Mul implements Op { public int apply(int x) { return x * 31; } }
    static class Xor implements Op { public int apply(int x) { return x ^ 85; } }
    static final Op[] OPS = { new Add(), new Mul(), new Xor() };
    static int work(int i) { return OPS[i % 50 < 3 ? i % 50 : 0].apply(i); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
