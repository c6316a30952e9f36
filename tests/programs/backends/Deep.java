// Hot recursions, with small frames and with large ones, that go far deeper than the host's stack could.
public class Deep {
    static int small(int depth) { return depth == 0 ? 0 : small(depth - 1) + 1; }

    static long large(int depth, long a, long b, long c, double d, double e) {
        if (depth == 0) return 0;
        long f = a * b, g = b * c, h = c * a, i = f ^ g, j = g ^ h, k = h ^ f, l = i * j, m = j * k, n = k * i;
        double o = d * e, p = d + e, q = o - p, r = o * q, s = p * r;
        long below = large(depth - 1, b, c, a + 1, e, d);
        return below + 1 + ((f + g + h + i + j + k + l + m + n + (long) (o + p + q + r + s)) & (below >> 62));
    }

    public static void main(String[] args) {
        for (int i = 0; i < 5000; i++) small((int) large(10, i, 2, 3, 4, 5));
        System.out.println(small(5000) + " " + large(3000, 1, 2, 3, 4, 5));
        for (Runnable endless : new Runnable[] {() -> small(-1), () -> large(-1, 1, 2, 3, 4, 5)}) {
            try {
                endless.run();
            } catch (StackOverflowError expected) {
                System.out.println("overflowed");
            }
        }
    }
}
