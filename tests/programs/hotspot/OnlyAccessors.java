// Accessors are inlined even with inlining off.
// Flags: -XX:-Inline
public class OnlyAccessors {
    static class Point {
        int x = 3, y = 4;
        int x() { return x; }
        int y() { return y; }
        int sum() { return x() + y(); }
    }
    static Point point = new Point();
    static int twice(int x) { return 2 * x; }
    static int work(int i) { return point.x() + point.sum() + twice(i) + Math.abs(i); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
