public class Vanishing {
    static final class Point {
        int x;
        long y;

        Point(int x, long y) { this.x = x; this.y = y; }
    }

    static String seen = "never";

    static long length(int i) {
        Point p = new Point(i, 3L * i);
        synchronized (p) {
            if (i == 150_000) {
                seen = p.x + " " + p.y
                        + " " + Thread.holdsLock(p);
            }
            return p.x + p.y;
        }
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 200_000; i++) sum += length(i);
        System.out.println(sum + " " + seen);
    }
}
