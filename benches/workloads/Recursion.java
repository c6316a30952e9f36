/** Small methods that call themselves: Fibonacci, Takeuchi and the queens. */
public final class Recursion implements Harness.Workload {
    static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    static int takeuchi(int x, int y, int z) {
        return y >= x ? z : takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
    }

    static int queens(int all, int columns, int left, int right) {
        if (columns == all) {
            return 1;
        }
        int solutions = 0;
        for (int free = all & ~(columns | left | right); free != 0; free &= free - 1) {
            int square = free & -free;
            solutions += queens(all, columns | square, (left | square) << 1, (right | square) >> 1);
        }
        return solutions;
    }

    public long round() {
        return fibonacci(28) + takeuchi(22, 14, 7) + queens((1 << 11) - 1, 0, 0, 0);
    }
}
