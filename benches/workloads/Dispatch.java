/** Interface and virtual calls with many receivers: an expression tree, evaluated over and over. */
public final class Dispatch implements Harness.Workload {
    interface Node {
        int evaluate(int x);
    }

    record Constant(int value) implements Node {
        public int evaluate(int x) {
            return value;
        }
    }

    record Variable() implements Node {
        public int evaluate(int x) {
            return x;
        }
    }

    abstract static class Binary implements Node {
        Node left, right;

        abstract int apply(int a, int b);

        public int evaluate(int x) {
            return apply(left.evaluate(x), right.evaluate(x));
        }
    }

    static final class Sum extends Binary {
        int apply(int a, int b) {
            return a + b;
        }
    }

    static final class Product extends Binary {
        int apply(int a, int b) {
            return a * b;
        }
    }

    static final class Difference extends Binary {
        int apply(int a, int b) {
            return a - b;
        }
    }

    static Node grow(int depth, int seed) {
        if (depth == 0) {
            return seed % 3 == 0 ? new Constant(seed) : new Variable();
        }
        Binary node = seed % 3 == 0 ? new Sum() : seed % 3 == 1 ? new Product() : new Difference();
        node.left = grow(depth - 1, seed * 7 % 1009);
        node.right = grow(depth - 1, seed * 11 % 1013);
        return node;
    }

    public long round() {
        Node tree = grow(7, 5);
        long total = 0;
        for (int x = 0; x < 3_000; x++) {
            total += tree.evaluate(x);
        }
        return total;
    }
}
