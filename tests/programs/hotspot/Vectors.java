// Small objects that never escape.
public class Vectors {
    record Vec(double x, double y) {
        Vec plus(Vec other) { return new Vec(x + other.x, y + other.y); }
        Vec times(double factor) { return new Vec(x * factor, y * factor); }
        double length() { return Math.sqrt(x * x + y * y); }
    }
    static long work(int i) { return (long) new Vec(i, 1).plus(new Vec(2, i)).times(0.5).length(); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
