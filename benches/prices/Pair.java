import java.util.stream.IntStream;

/**
 * Two ways to get one result: {@code Pair WARM_UP_CALLS SAMPLES CALLS NAME...} prints the best time of a call of each,
 * in nanoseconds. On Siphon's virtual clock a nanosecond is a step. No VM may inline a method whose name starts with
 * {@code opaque}.
 */
public abstract class Pair {
    /** The turns of each loop. */
    static final int N = 500;
    static final int[] DATA = IntStream.range(0, N).map(i -> (i * 0x9E3779B9 >>> 8) % 100_000).toArray();

    static Object sink;
    static long results;

    abstract long before();

    abstract long after();

    static long opaqueRun(Pair pair, boolean isAfter, int calls) {
        long start = System.nanoTime();
        for (int i = 0; i < calls; i++) {
            results += isAfter ? opaqueAfter(pair) : opaqueBefore(pair);
        }
        return System.nanoTime() - start;
    }

    static long opaqueBefore(Pair pair) {
        return pair.before();
    }

    static long opaqueAfter(Pair pair) {
        return pair.after();
    }

    public static void main(String[] args) throws Exception {
        int warmUp = Integer.parseInt(args[0]), samples = Integer.parseInt(args[1]), calls = Integer.parseInt(args[2]);
        for (String name : java.util.List.of(args).subList(3, args.length)) {
            Pair pair = (Pair) Class.forName(name).getDeclaredConstructor().newInstance();
            for (int i = 0; i < warmUp; i++) {
                if (opaqueBefore(pair) != opaqueAfter(pair)) {
                    throw new AssertionError(name + " gives two results");
                }
            }
            long before = Long.MAX_VALUE, after = Long.MAX_VALUE;
            for (int i = 0; i < samples; i++) {
                before = Math.min(before, opaqueRun(pair, false, calls));
                after = Math.min(after, opaqueRun(pair, true, calls));
            }
            System.out.println(name + " " + (double) before / calls + " " + (double) after / calls);
        }
    }
}
