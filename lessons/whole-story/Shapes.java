import org.vmmagic.pragma.NoInline;

public class Shapes {
    abstract static class Shape {
        abstract long area();
    }

    static class Square extends Shape {
        final int side;
        Square(int side) { this.side = side; }
        long area() { return (long) side * side; }
    }

    @NoInline
    static int cost(int i) { return i & 7; }

    @NoInline
    static Shape pick(int i) {
        if (i < 250_000) return new Square(i % 10);
        return Strip.of(i % 10);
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

    static class Strip extends Shape {
        final int length;
        Strip(int length) { this.length = length; }
        long area() { return length; }
        // With `new Strip` in pick, the verifier
        // would load this class at the start.
        static Shape of(int length) {
            return new Strip(length);
        }
    }
}
