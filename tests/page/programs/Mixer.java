public class Mixer {
    record Point(int x, int y) {}

    @org.vmmagic.pragma.NoInline
    static int opaque(int n) {
        return n + 1;
    }

    static int mix(int a, int b) {
        int scale = 12;
        int unread = a * b;
        int kept = a ^ b;
        Point p = new Point(a + 3, b + 5);
        int result = opaque(a);
        int u = result + 1, v = result * 7, w = result >> 2;
        return (u * v + w * u + v) * scale + kept + p.x() * p.y();
    }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 6000; i++) sum += mix(i, sum);
        System.out.println(sum);
    }
}
