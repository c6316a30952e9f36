import org.vmmagic.pragma.NoInline;

public class Shapes {
    interface Shape { long area(); }

    record Square(int side) implements Shape {
        public long area() { return (long) side * side; }
    }

    record Strip(int length) implements Shape {
        public long area() { return length; }
    }

    @NoInline
    static int cost(int i) { return i & 7; }

    @NoInline
    static Shape pick(int i) {
        if (i < 250_000) return new Square(i % 10);
        return new Strip(i % 10);
    }

    static long total(int i) {
        return 1_000L + pick(i).area() + cost(i);
    }

    public static void main(String[] args) {
        long sum = 0;
        double half = 0;
        for (int i = 0; i < 300_000; i++) {
            sum += total(i);
            half += 0.5;
        }
        System.out.println("sum " + sum + ", half " + half);
    }
}
