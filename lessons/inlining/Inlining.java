import org.vmmagic.pragma.NoInline;

public class Inlining {
    static int small(int x) { return x + 1; }

    @NoInline
    static int kept(int x) { return x + 2; }

    static int large(int x) {
        int a = x * 31 + 7, b = x * 37 + 11, c = x * 41 + 13;
        a ^= b >>> 3; b ^= c << 5; c ^= a >>> 7;
        a += b * c; b += c * a; c += a * b;
        return a ^ b ^ c;
    }

    static int work(int x) {
        int result = small(x) + kept(x);
        if (x % 200 == 0) result += large(x);
        return result;
    }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 60_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
