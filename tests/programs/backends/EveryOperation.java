import org.vmmagic.pragma.NoInline;

/** Each operation that a back end implements, on the values at which processors and languages disagree. */
public class EveryOperation {
    static final int[] INTS = {0, 1, -1, 7, -13, 31, 32, 255, 65_536, Integer.MIN_VALUE, Integer.MAX_VALUE};
    static final long[] LONGS = {0, 1, -1, 63, 64, -77, 1L << 32, (1L << 53) + 1, Long.MIN_VALUE, Long.MAX_VALUE};
    static final double[] REALS = {
        0.0, -0.0, 1.5, -2.5, 3e9, -1e19, 1e300, Double.MIN_VALUE, Double.NaN, 1 / 0.0, -1 / 0.0
    };

    static long hash;
    static byte staticByte;
    static char staticChar;
    static double staticDouble;
    static Object staticObject;

    boolean flag;
    byte b;
    char c;
    short s;
    float f;
    long l;
    Object o;

    static void mix(long value) {
        hash = hash * 1_000_003 + value;
    }

    static void mix(double value) {
        mix(Double.doubleToLongBits(value));
    }

    static void mix(float value) {
        mix(Float.floatToIntBits(value));
    }

    @NoInline
    static void ints(int x, int y) {
        mix(x + y ^ x - y ^ x * y ^ -x);
        mix((x & y) + 3 * (x | y) + 5 * (x << y) + 7 * (x >> y) + 11 * (x >>> y));
        if (y != 0) mix(x / y + 3L * (x % y));
        mix(x / -1 + x / 8 + x % 8 + x / 7 + x % -7);
        mix((byte) x + (char) x + (short) x);
        mix(Integer.numberOfLeadingZeros(x) + 64 * Integer.numberOfTrailingZeros(x) + 4096 * Integer.bitCount(x));
        mix((x < y ? 1 : 0) + (x <= y ? 2 : 0) + (x == y ? 4 : 0) + 8 * Integer.compareUnsigned(x, y));
        mix(Math.min(x, y) - 2L * Math.max(x, y) + Math.abs(x));
        mix((float) x);
        mix((double) x);
        mix(Float.intBitsToFloat(x));
    }

    @NoInline
    static void longs(long x, long y) {
        mix(x + y ^ x - y ^ x * y ^ -x);
        mix((x & y) + 3 * (x | y) + 5 * (x << y) + 7 * (x >> y) + 11 * (x >>> y));
        if (y != 0) mix(x / y + 3 * (x % y));
        mix(Long.numberOfLeadingZeros(x) + 128 * Long.numberOfTrailingZeros(x) + 16_384 * Long.bitCount(x));
        mix((x < y ? 1 : 0) + (x >= y ? 2 : 0) + (x != y ? 4 : 0) + 8 * Long.compare(x, y) + (int) x);
        mix((float) x);
        mix((double) x);
        mix(Double.longBitsToDouble(x));
    }

    @NoInline
    static void doubles(double x, double y) {
        for (double each : new double[] {x + y, x - y, x * y, x / y, x % y, -x, Math.min(x, y), Math.max(x, y)}) mix(each);
        for (double each : new double[] {Math.abs(x), Math.sqrt(x), Math.floor(x), Math.ceil(x)}) mix(each);
        mix((x < y ? 1 : 0) + (x <= y ? 2 : 0) + (x > y ? 4 : 0) + (x >= y ? 8 : 0) + (x != y ? 16 : 0));
        mix((int) x + 3 * (long) x);
        floats((float) x, (float) y);
    }

    @NoInline
    static void floats(float x, float y) {
        for (float each : new float[] {x + y, x - y, x * y, x / y, x % y, -x, Math.min(x, y), Math.max(x, y)}) mix(each);
        mix((x < y ? 1 : 0) + (x <= y ? 2 : 0) + (x > y ? 4 : 0) + (x >= y ? 8 : 0) + (x == y ? 16 : 0));
        mix((int) x + 3 * (long) x);
        mix((double) Math.abs(x));
    }

    @NoInline
    void store(int x) {
        flag = x > 0;
        staticByte = b = (byte) x;
        staticChar = c = (char) x;
        s = (short) x;
        staticDouble = f = x;
        l = 3L * x;
        staticObject = o = new short[] {s, (short) ~s};
    }

    @NoInline
    void load() {
        mix((flag ? 1 : 0) + b + c + s + l + staticByte + staticChar + ((short[]) o)[1]);
        mix(f + staticDouble + (o == staticObject ? 1 : 0));
    }

    @NoInline
    static int switches(int x) {
        int dense = switch (x) {
            case -1 -> 3;
            case 0, 2 -> 5;
            case 1 -> 7;
            case 7 -> 11;
            default -> 13;
        };
        return dense * switch (x) {
            case Integer.MIN_VALUE -> 17;
            case -13 -> 19;
            case 30, 31, 32, 33 -> 23;
            case 65_536 -> 29;
            case Integer.MAX_VALUE -> 31;
            default -> 37;
        };
    }

    /** More arguments than either convention has registers for, which change places each time round. */
    @NoInline
    static double shuffle(int n, int a, long b, float c, double d, int e, long f, float g, double h, int i, int j, int k) {
        for (; n > 0; n--) {
            int first = a;
            a = e;
            e = i;
            i = j;
            j = k;
            k = first;
            long wide = b;
            b = f;
            f = wide;
        }
        return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h + 19 * i + 23 * j + 29 * k;
    }

    public static void main(String[] args) {
        EveryOperation fields = new EveryOperation();
        for (int round = 0; round < 600; round++) {
            for (int x : INTS) {
                for (int y : INTS) ints(x, y);
                fields.store(x);
                fields.load();
                mix(switches(x));
                mix(shuffle(x & 7, x, 2, 3, 4, 5, round, 7, 8, 9, 10, 11));
            }
            for (long x : LONGS) for (long y : LONGS) longs(x, y);
            for (double x : REALS) for (double y : REALS) doubles(x, y);
            if (round % 150 == 149) System.out.println(hash);
        }
    }
}
