// The limits are flags.
// Flags: -XX:FreqInlineSize=50 -XX:MaxInlineSize=10 -XX:MaxInlineLevel=1 -XX:MaxRecursiveInlineLevel=0
public class LowerLimits {
    static int small(int x) {
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        return x;
    }
    static int medium(int x) {
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        return x;
    }
    static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); }
    static int third(int x) { return small(x) + 1; }
    static int second(int x) { return third(x) + 1; }
    static int work(int i) { return second(i) + medium(i) + down(i & 3) + (i % 10 == 0 ? small(i) : 0); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
