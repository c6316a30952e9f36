// A VarHandle operation used as a statement is linked as void, although the method that it reaches has a result.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

public class UnusedResults {
    static final VarHandle CONSTANT = MethodHandles.arrayElementVarHandle(long[].class);
    static VarHandle varying = CONSTANT;

    static void bump(long[] counts) {
        CONSTANT.getAndAdd(counts, 0, 2L);
        varying.getAndAdd(counts, 1, 3L);
        varying.compareAndSet(counts, 2, counts[2], counts[0]);
    }

    public static void main(String[] args) {
        long[] counts = new long[3];
        for (int i = 0; i < 40_000; i++) bump(counts);
        System.out.println(counts[0] + " " + counts[1] + " " + counts[2]);
    }
}
