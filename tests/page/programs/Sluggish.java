import java.util.*;

public class Sluggish {
    interface Shape { int area(); }
    record Square(int side) implements Shape { public int area() { return side * side; } }
    record Strip(int length) implements Shape { public int area() { return length; } }
    record Dot() implements Shape { public int area() { return 1; } }
    record Point(int x, int y) {}
    static Point last;

    static int walk(int[] steps, int[] order) {
        int sum = 0;
        for (int i = 0; i < order.length; i++) {
            Point p = new Point(i, sum);
            last = p;
            sum += steps[order[i]];
        }
        return sum;
    }

    static int total(Shape[] shapes) {
        int sum = 0;
        for (Shape shape : shapes) sum += shape.area();
        return sum;
    }

    static long add(List<Integer> list) {
        long sum = 0;
        for (int i = 0; i < list.size(); i++) sum += list.get(i);
        return sum;
    }

    static int seldom(int n) {
        int odd = 0;
        for (int i = 0; i < n; i++)
            if (i % 4 == 0)
                odd++;
        return odd;
    }

    public static void main(String[] args) {
        Shape[] shapes = { new Square(2), new Strip(3), new Dot() };
        List<Integer> list = new LinkedList<>(Collections.nCopies(100, 1));
        int[] steps = new int[20];
        long sum = seldom(100);
        for (int i = 0; i < 6000; i++) sum += walk(steps, steps) + total(shapes);
        for (int i = 0; i < 1000; i++) sum += add(list);
        System.out.println(sum);
    }
}
