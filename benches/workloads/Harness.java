import java.util.Arrays;

/**
 * Times one workload: {@code Harness NAME WARM_UP_MS ROUNDS}. A round is a fixed amount of work with a checksum, the
 * same on every VM. Prints the checksum, then the median time of a round in nanoseconds.
 */
public final class Harness {
    /** One kind of program. */
    public interface Workload {
        long round() throws Exception;
    }

    public static void main(String[] args) throws Exception {
        Workload workload = (Workload) Class.forName(args[0]).getConstructor().newInstance();
        long warmUntil = System.nanoTime() + Long.parseLong(args[1]) * 1_000_000;
        long checksum = workload.round();
        while (System.nanoTime() < warmUntil) {
            check(checksum, workload.round());
        }
        long[] times = new long[Integer.parseInt(args[2])];
        for (int i = 0; i < times.length; i++) {
            long start = System.nanoTime();
            long result = workload.round();
            times[i] = System.nanoTime() - start;
            check(checksum, result);
        }
        Arrays.sort(times);
        System.out.println(checksum);
        System.out.println(times[times.length / 2]);
    }

    private static void check(long first, long later) {
        if (first != later) {
            throw new AssertionError("the first round gave " + first + ", a later one " + later);
        }
    }
}
