// Callees on each side of MaxInlineSize and FreqInlineSize.
public class SizeLimits {
    static int small(int x) {
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        return x;
    }
    static int medium(int x) {
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        return x;
    }
    static int rare(int x) {
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        return x;
    }
    static int huge(int x) {
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        return x;
    }
    static int work(int i) { return small(i) + medium(i) + huge(i) + (i % 10 == 0 ? rare(i) + small(i) : 0); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
