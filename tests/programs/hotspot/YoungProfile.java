// A callee that has run too seldom for its profile to be trusted.
public class YoungProfile {
    static int leaf(int x) { return x * 3 + x * 5 + 7; }
    static int middle(int x) { return x > 20_000 ? 0 : leaf(x) + 1; }
    static int work(int i) { return i % 20 == 0 ? middle(i) : i; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
