import java.util.function.IntUnaryOperator;

// A second lambda, and then a third, arrive at one call.
public class LateLambda {
    static final IntUnaryOperator[] STEPS = { x -> x + 1, x -> x * 2, x -> -x };
    static int apply(IntUnaryOperator step, int x) { return step.applyAsInt(x); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 36_000; i++) sum += apply(STEPS[i % (1 + i / 12_000)], i);
        System.out.println(sum);
    }
}
