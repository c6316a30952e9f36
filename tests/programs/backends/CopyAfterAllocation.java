import org.vmmagic.pragma.NoInline;

/** An allocation leaves a collection due. The copy that follows must lead to it at the same step on both back ends. */
public class CopyAfterAllocation {
    static final int[] SOURCE = {1, 2, 3, 4};

    @NoInline
    static int fill(int[] target) {
        System.arraycopy(SOURCE, 0, target, 0, SOURCE.length);
        int sum = 0;
        for (int each : target) sum += each;
        return sum;
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 20_000; i++) total += fill(new int[200 + i % 7]);
        System.out.println(total);
    }
}
