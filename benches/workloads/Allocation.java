/** Objects that die young: trees that escape, and vectors that need not. */
public final class Allocation implements Harness.Workload {
    record Tree(Tree left, Tree right) {
        static Tree of(int depth) {
            return depth == 0 ? new Tree(null, null) : new Tree(of(depth - 1), of(depth - 1));
        }

        int size() {
            return left == null ? 1 : 1 + left.size() + right.size();
        }
    }

    record Vector(long x, long y) {
        Vector plus(Vector other) {
            return new Vector(x + other.x, y + other.y);
        }

        Vector turned() {
            return new Vector(-y, x);
        }
    }

    public long round() {
        long total = 0;
        for (int i = 0; i < 200; i++) {
            total += Tree.of(9).size();
        }
        Vector position = new Vector(0, 0);
        for (int i = 0; i < 100_000; i++) {
            position = position.turned().plus(new Vector(i, 1));
        }
        return total + position.x() + position.y();
    }
}
