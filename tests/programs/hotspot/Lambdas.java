import java.util.function.IntUnaryOperator;

// Lambdas that are passed to a small method.
public class Lambdas {
    static int twice(IntUnaryOperator f, int x) { return f.applyAsInt(f.applyAsInt(x)); }
    static int work(int i) { return twice(x -> x + i, 1) + twice(Math::abs, -i); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
