import java.util.Arrays;

/**
 * Times one workload: {@code Harness NAME WARM_UP_MS TIMINGS [ROUNDS_IN_EACH]}. A round is a fixed amount of work with a
 * checksum, the same on every VM. Prints the checksum, and then in nanoseconds the first round and the median one.
 */
public final class Harness {
    /** One kind of program. */
    public interface Workload {
        long round() throws Exception;
    }

    public static void main(String[] args) throws Exception {
        Workload workload = (Workload) Class.forName(args[0]).getConstructor().newInstance();
        long began = System.nanoTime();
        long checksum = workload.round();
        long first = System.nanoTime() - began;
        long warmUntil = began + Long.parseLong(args[1]) * 1_000_000;
        int together = args.length > 3 ? Integer.parseInt(args[3]) : 1;
        while (System.nanoTime() < warmUntil) {
            check(checksum, workload.round());
        }
        long[] times = new long[Integer.parseInt(args[2])];
        for (int i = 0; i < times.length; i++) {
            long start = System.nanoTime();
            for (int round = 0; round < together; round++) {
                check(checksum, workload.round());
            }
            times[i] = (System.nanoTime() - start) / together;
        }
        Arrays.sort(times);
        System.out.println(checksum);
        System.out.println(first);
        System.out.println(times[times.length / 2]);
    }

    private static void check(long first, long later) {
        if (first != later) {
            throw new AssertionError("the first round gave " + first + ", a later one " + later);
        }
    }
}
