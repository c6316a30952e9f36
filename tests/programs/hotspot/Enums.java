// A switch on an enum, and an enum's own methods.
public class Enums {
    enum Op {
        ADD { int apply(int x) { return x + 1; } },
        NEGATE { int apply(int x) { return -x; } };
        abstract int apply(int x);
    }
    static final Op[] OPS = Op.values();
    static int weight(Op op) { return switch (op) { case ADD -> 1; case NEGATE -> 2; }; }
    static int work(int i) { return OPS[i & 1].apply(i) + weight(OPS[i & 1]); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
