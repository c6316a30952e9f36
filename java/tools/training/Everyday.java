import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** Does what most small programs do. The classes that it loads make up the everyday pack. */
public class Everyday {
    sealed interface Shape permits Circle, Square {}

    record Circle(double radius) implements Shape {}

    record Square(int side) implements Shape {}

    enum Colour {
        RED,
        GREEN
    }

    static double area(Shape shape) {
        return switch (shape) {
            case Circle(double radius) -> Math.PI * radius * radius;
            case Square square -> square.side() * square.side();
        };
    }

    public static void main(String[] args) throws Exception {
        List<Shape> shapes = new ArrayList<>(List.of(new Circle(1), new Square(2)));
        shapes.sort(Comparator.comparingDouble(Everyday::area));
        Map<String, Integer> counts = new TreeMap<>();
        shapes.forEach(shape -> counts.merge(shape.toString(), shape.hashCode(), Integer::sum));
        IntSupplier sum = () -> IntStream.range(0, 3).map(i -> i * 2).sum();
        String text = counts + " " + sum.getAsInt() + 1L + 2.5 + 'c' + true + Colour.valueOf("RED");
        text += shapes.stream().filter(Objects::nonNull).map(Shape::toString).collect(Collectors.joining());
        text += String.format("%d %s %.2f%n", 1, new LinkedList<>(new HashSet<>(shapes)), new Random(1).nextDouble());
        text += Arrays.toString(new int[] {1}) + new ArrayDeque<>(shapes) + new LinkedHashMap<>(counts);
        text += new Scanner("1 two").nextInt() + text.split(" +")[0];
    }
}
