// Nested loops over the rows of a matrix.
public class Matrix {
    static class Grid {
        final double[][] cells = new double[12][12];
        double get(int row, int column) { return cells[row][column]; }
        void set(int row, int column, double value) { cells[row][column] = value; }
    }
    static final Grid A = new Grid(), B = new Grid();
    static double dot(int row, int column) {
        double sum = 1;
        for (int k = 0; k < 12; k++) sum += A.get(row, k) * A.get(k, column);
        return sum;
    }
    static int multiply() {
        for (int row = 0; row < 12; row++) for (int column = 0; column < 12; column++) B.set(row, column, dot(row, column));
        return 1;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 100; i++) sum += multiply();
        System.out.println(sum);
    }
}
