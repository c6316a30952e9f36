// A chain of instanceof over a sealed type, whose last case comes late.
public class Patterns {
    sealed interface Shape {}
    record Circle(int radius) implements Shape {}
    record Square(int side) implements Shape {}
    record Dot() implements Shape {}
    static final Shape[] SHAPES = { new Circle(1), new Square(2), new Dot() };
    static int area(Shape shape) {
        if (shape instanceof Circle circle) return 3 * circle.radius();
        if (shape instanceof Square square) return square.side() * square.side();
        return 0;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += area(SHAPES[i % (i < 15_000 ? 2 : 3)]);
        System.out.println(sum);
    }
}
