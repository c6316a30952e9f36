public class Distances {
    static class Point {
        int x, y;

        Point(int x, int y) {
            this.x = x;
            this.y = y;
        }
    }

    static int squared(int x, int y) {
        Point p = new Point(x, y);
        return p.x * p.x + p.y * p.y;
    }

    static int row(int y) {
        int sum = 0;
        for (int x = 0; x < 40; x++) {
            sum += squared(x, y);
        }
        return sum;
    }

    public static void main(String[] args) {
        long total = 0;
        for (int y = 0; y < 5000; y++) {
            total += row(y);
        }
        System.out.println(total);
    }
}
