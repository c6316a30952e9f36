// A divisor that is first zero after compilation.
public class LateZero {
    static int share(int total, int parts) { try { return total / parts; } catch (ArithmeticException e) { return 0; } }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += share(i, i > 15_000 && i % 100 == 0 ? 0 : 7);
        System.out.println(sum);
    }
}
