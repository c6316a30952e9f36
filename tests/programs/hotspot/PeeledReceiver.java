// A megamorphic call, and the same with its commonest class tested for by hand.
public class PeeledReceiver {
    interface Op { int apply(int x); }
    static final class Add implements Op { public int apply(int x) { return x + 7; } }
    static final class Mul implements Op { public int apply(int x) { return x * 31; } }
    static final class Xor implements Op { public int apply(int x) { return x ^ 85; } }
    static final Op[] OPS = { new Add(), new Add(), new Mul(), new Add(), new Xor() };
    static int plain(int x) { for (Op op : OPS) x = op.apply(x); return x; }
    static int peeled(int x) { for (Op op : OPS) x = op instanceof Add add ? add.apply(x) : op.apply(x); return x; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 10_000; i++) sum += plain(i) + peeled(i);
        System.out.println(sum);
    }
}
