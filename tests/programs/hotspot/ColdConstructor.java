// A large constructor is inlined at an infrequent call, so that its object need not escape.
public class ColdConstructor {
    static final class Big {
        int a, b, c, d, e, f;
        Big(int x) { a = x * 3 + 1; b = x * 5 + 2; c = x * 7 + 3; d = x * 11 + 4; e = x * 13 + 5; f = x * 17 + 6; }
    }
    static int make(int i) { return i % 10 == 0 ? new Big(i).f : i; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += make(i);
        System.out.println(sum);
    }
}
