// The library's methods that Siphon has in Rust give the same answers as their bytecode, at the edges too.
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.Callable;

public class Intrinsics {
    static void show(Callable<Object> value) {
        try {
            System.out.println(Arrays.deepToString(new Object[] {value.call()}));
        } catch (Exception thrown) {
            System.out.println(thrown);
        }
    }

    static void copy(Object from, int fromIndex, Object to, int toIndex, int length) {
        show(() -> {
            System.arraycopy(from, fromIndex, to, toIndex, length);
            return to;
        });
    }

    public static void main(String[] args) {
        String[] texts = {"", "a", "abcab", "caf\u00e9 \u00ff", "ab\u20acab"};
        for (String text : texts) {
            show(() -> new int[] {text.hashCode(), text.indexOf('b', 2), text.indexOf('\u00ff'), text.indexOf(0x161), text.indexOf('a', 9)});
            show(() -> new String(text.toCharArray()).equals(new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8)));
            show(() -> new StringBuilder(text).append('\u20ac').substring(0, text.length()).equals(text));
            for (String other : texts) {
                show(() -> new int[] {text.compareTo(other), text.indexOf(other), text.indexOf(other, 1), text.indexOf("ab", 4)});
            }
        }
        show(() -> Arrays.hashCode(new byte[] {-1, 2, 3}) + " " + Arrays.hashCode(new short[] {-1, 2, 3}));
        show(() -> Arrays.hashCode(new char[] {65535, 2, 3}) + " " + Arrays.hashCode(new int[] {-1, 2, 3}));
        show(() -> Arrays.mismatch(new long[] {1, 2, 3}, new long[] {1, 2, 3L + (1L << 60)}));
        show(() -> Arrays.compare(new char[] {1, 2, 3}, 1, 3, new char[] {2, 259}, 0, 2));
        show(() -> Arrays.copyOf(new String[] {"a"}, 2).getClass());
        show(() -> Arrays.copyOf(new String[] {"a"}, -1));
        show(() -> { short[] all = new short[3]; Arrays.fill(all, (short) -2); return all; });
        show(() -> { Arrays.fill((double[]) null, 1); return null; });
        for (double x : new double[] {-0.0, -0.5, 2.5, 3.5, 1e300, Double.NaN}) {
            show(() -> new double[] {Math.floor(x), Math.ceil(x), Math.rint(x), Math.sqrt(x), Math.fma(x, 0.1, -x / 10)});
        }

        int[] overlapping = {1, 2, 3, 4};
        copy(overlapping, 0, overlapping, 1, 3);
        copy(new int[2], -1, new int[2], 0, 1);
        copy(new int[2], 0, new int[2], -1, 1);
        copy(new int[2], 0, new int[2], 0, -1);
        copy(new String[2], 1, new Object[2], 0, 2);
        copy(new long[2], 0, new long[1], Integer.MAX_VALUE, 2);
        copy("text", 0, new int[2], 0, 1);
        copy(new int[2], 0, "text", 0, 1);
        copy(new int[2], 0, new long[2], 0, 1);
        copy(new int[2], 0, new Object[2], 0, 1);
        copy(new Object[2], 0, new int[2], 0, 1);
        copy(new Integer[] {1}, 0, new String[1], 0, 1);
        String[] partly = new String[3];
        copy(new Object[] {"a", 1, "c"}, 0, partly, 0, 3);
        show(() -> partly);
    }
}
