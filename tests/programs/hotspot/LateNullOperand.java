// A null first reaches a cast, an instanceof and a receiver after compilation.
public class LateNullOperand {
    static int cast(Object thing) { Number number = (Number) thing; return number == thing ? 1 : 0; }
    static int test(Object thing) { return thing instanceof Number ? 1 : 0; }
    static int call(Number number) { try { return number.intValue(); } catch (NullPointerException e) { return 0; } }
    static final Integer ONE = 1;

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += cast(i > 10_000 ? null : ONE) + test(i > 15_000 ? null : ONE) + call(i > 20_000 && i % 100 == 0 ? null : ONE);
        System.out.println(sum);
    }
}
