// Loops that can take several elements at a time, near misses that must not, and arrays that overlap at each distance.
import java.util.Arrays;

public class VectorLoops {
    static void ints(int[] to, int[] from, int x, int n) {
        for (int i = 0; i < n; i++) to[i] = (to[i] * x - from[i] ^ x) + (from[i] >> x) + (-to[i] >>> 3 | from[i] << 5 & x);
    }

    static void longs(long[] to, long[] from, long x, int n) {
        for (int i = 1; i < n; i++) to[i] = (from[i] + x ^ to[i]) - (from[i] >> (int) x) + (-from[i] >>> 40 | to[i] << 33);
    }

    static void floats(float[] to, float[] from, float x, int n) {
        for (int i = 0; i < n; i++) to[i] = Math.min(Math.abs(to[i]) / from[i] - x, Math.max(-from[i] * x, to[i] + x));
    }

    static void doubles(double[] to, double[] from, double x, int n) {
        for (int i = 0; i < n; i++) to[i] = Math.sqrt(to[i]) + x * from[i] / (from[i] - x);
    }

    static void shifted(int[] to, int toStart, int[] from, int fromStart, int n) {
        for (int i = 0; i < n; i++) to[toStart + i] = from[fromStart + i] * 3 + 1;
    }

    static void stencil(double[] to, double[] from, int n) {
        for (int i = 1; i < n - 1; i++) to[i] = (from[i - 1] + from[i + 1]) * 0.5;
    }

    static int misses(int[] a, int[] b, double[] reals, int n) {
        int sum = 0, other = 5;
        for (int i = 0; i < n; i++) a[i] = b[i] + i;
        for (int i = 0; i < n; i++) a[i] = sum += b[i];
        for (int i = 0; i < n; i++, other += 3) a[i] = b[i] ^ other;
        for (int i = n - 1; i > 0; i--) a[i] = a[i - 1] + 1;
        for (int i = 0; i < n; i += 2) a[i] = b[i] - 1;
        for (int i = 0; i < n; i++) reals[i] = a[i];
        for (int i = 0; i < n; i++) a[i] = b[i] << a[i];
        for (int i = 0; i < n; i++) {
            int old = a[i];
            a[i] = b[i] + 1;
            b[i] = old - 1;
        }
        return sum + other;
    }

    static final long[] PAIR = new long[2];

    /** Neighbouring stores that are not a loop's body, beside a value that the loop needs. */
    static long beforeLoop(long seed) {
        PAIR[0] = seed;
        PAIR[1] = seed;
        long step = seed * 12345, result = 1;
        while (result < 1_000_000_000L) result = result * 3 + (step & 255);
        return result;
    }

    public static void main(String[] args) {
        int size = 120;
        int[] ints = new int[size], moreInts = new int[size];
        long[] longs = new long[size], moreLongs = new long[size];
        float[] floats = new float[size], moreFloats = new float[size];
        double[] doubles = new double[size], moreDoubles = new double[size];
        long sum = 0;
        for (int turn = 0; turn < 400; turn++) {
            for (int i = 0; i < size; i++) {
                longs[i] = moreLongs[size - 1 - i] = (ints[i] = moreInts[size - 1 - i] = (i + turn) * 0x9e3779b9) * 0x1_2345_6789L;
                doubles[i] = moreDoubles[size - 1 - i] = floats[i] = moreFloats[size - 1 - i] = i % 17 == 0 ? -0f : (i - 9) * 0.37f;
            }
            int n = 100 + turn % 11;
            boolean isSame = turn % 3 == 0;
            ints(ints, isSame ? ints : moreInts, turn, n);
            longs(longs, isSame ? longs : moreLongs, turn * 77L, n);
            floats(floats, isSame ? floats : moreFloats, turn % 5, n);
            doubles(doubles, isSame ? doubles : moreDoubles, turn % 7, n);
            shifted(ints, turn % 10, turn % 7 == 0 ? moreInts : ints, 5, n);
            stencil(moreDoubles, isSame ? moreDoubles : doubles, n);
            sum = sum * 31 + Arrays.hashCode(ints) + Arrays.hashCode(longs) + Arrays.hashCode(floats) + Arrays.hashCode(doubles);
            sum += Arrays.hashCode(moreDoubles) + misses(ints, isSame ? ints : moreInts, doubles, n);
            sum += Arrays.hashCode(ints) + Arrays.hashCode(moreInts) + Arrays.hashCode(doubles);
            sum += beforeLoop(turn);
            if (turn % 100 == 99) System.out.println(sum);
        }
    }
}
