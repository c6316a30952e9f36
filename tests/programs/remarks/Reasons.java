import java.util.*;

/** Each comment lists the reasons of its line's remarks. A + marks one that is done, and >n blames the nth line on. */
public class Reasons {
    record Point(int x, int y) {}

    static class Counter {
        int count;
        Point where;
        synchronized void add() { count++; }
    }

    static Point last;
    static int[] data = new int[64], order = new int[64];
    static int[][] grid = new int[64][64];
    static int limit = 64;
    static final Counter SHARED = new Counter();
    static final List<Object> LIST = new ArrayList<>(List.of(1));

    static int opaque(Object any) { return 1; }

    static int testScalar(int i) {
        return new Point(i, 1).x(); // +scalar-replaced
    }

    static int testStatic(int i) {
        Point p = new Point(i, 1); // stored-in-static>1
        last = p;
        return p.x();
    }

    static void testField(int i) {
        SHARED.where = new Point(i, 1); // stored-in-field>0
    }

    static int testPassed(int i) {
        Point p = new Point(i, 1); // passed-to-call>1
        return opaque(p);
    }

    static Point testReturned(int i) {
        Point p = new Point(i, 1); // returned>1
        return p;
    }

    static Point testReturnedAfterMerge(int i) {
        Point p = i % 2 == 0 ? last : new Point(i, 1); // returned>1
        return p;
    }

    static int testArrays(int i) {
        int[] sized = new int[i % 4 + 4]; // variable-length
        int[] large = new int[100]; // too-long
        int[][] nested = new int[2][2]; // nested-arrays
        int[] indexed = new int[4]; // variable-index>1
        indexed[i & 3] = i; // +proved
        return sized.length + large.length + nested.length;
    }

    static void testBoxing(int i) {
        Integer boxed = i + 1000; // stored-in-array
        LIST.set(0, boxed); // +implied not-in-loop not-in-loop
    }

    static Point testCarried(int n) {
        Point p = last;
        for (int i = 0; i < n; i++) { // +unrolled made-after-loop
            p = new Point(p.y(), p.x() ^ i); // +scalar-replaced
        }
        return p;
    }

    static void testLocks(int i) {
        new Counter().add(); // +elided +scalar-replaced
        synchronized (SHARED) { // shared-object
            SHARED.add(); // +nested
        }
        SHARED.add(); // +coarsened
        Counter seen = new Counter(); // passed-to-call>1
        opaque(seen);
        seen.add(); // object-escapes>-1
    }

    static int testCounted(int[] a) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) { // +unrolled
            sum += a[i]; // +counted-loop>-1
            sum ^= a[3]; // +hoisted>-2
        }
        return sum;
    }

    static int testRepeated(int[] a, int i) {
        int first = a[i]; // not-in-loop
        return first * a[i]; // +implied>-1
    }

    static int testIndirect(int[] a, int[] b) {
        int sum = 0;
        for (int i = 0; i < b.length; i++) { // +unrolled
            int at = b[i]; // +counted-loop>-1
            sum += a[at]; // index-not-linear>-1
        }
        return sum;
    }

    static int testSometimes(int[] a, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) { // +unrolled
            if (i % 3 == 1) sum += a[i]; // not-on-every-turn>-1
        }
        return sum;
    }

    static int testReloaded(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) { // makes-call>2
            sum += data[i]; // array-varies>1
            opaque(null);
        }
        return sum;
    }

    static int testLimit(int[] a) {
        int sum = 0;
        for (int i = 0; i < limit; i++) { // makes-call>2
            sum += a[i]; // not-counted>1
            opaque(null);
        }
        return sum;
    }

    static int testUnequal(int[] a, int n) {
        int sum = 0;
        for (int i = 0; i != n; i++) { // not-counted>0
            sum += a[i]; // not-counted>-1
        }
        return sum;
    }

    static int testColumns(int[][] rows, int n) {
        int sum = 0;
        for (int x = 0; x < n; x++) { // has-inner-loop>1
            for (int y = 0; y < n; y++) { // +unrolled
                int[] row = rows[y]; // +counted-loop>-1
                sum += row[x]; // array-varies>-1
            }
        }
        return sum;
    }

    static int testGone(int n) {
        int sum = 0;
        for (int i = 0; i < 3; i++) sum += n * i; // +fully-unrolled
        for (int i = 0; i < n; i++) sum += 3; // +empty
        return sum;
    }

    static int testShort(int n) {
        int product = 1;
        for (int i = 1; i < n; i++) product *= i; // few-turns
        return product;
    }

    static int testUnswitched(int n, boolean calls) {
        int sum = 0;
        for (int i = 0; i < n; i++) { // makes-call>1
            if (calls) opaque(null);
            sum ^= sum + i;
        }
        return sum;
    }

    static int testFailing(int[] a, int i) {
        try {
            return a[i]; // has-failed
        } catch (ArrayIndexOutOfBoundsException e) {
            return opaque(e);
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 300; i++) {
            testScalar(i);
            testStatic(i);
            testField(i);
            testPassed(i);
            testReturned(i);
            testReturnedAfterMerge(i);
            testArrays(i);
            testBoxing(i);
            testCarried(64);
            testLocks(i);
            testCounted(data);
            testRepeated(data, 1);
            testIndirect(data, order);
            testSometimes(data, 64);
            testReloaded(64);
            testLimit(data);
            testUnequal(data, 64);
            testColumns(grid, 64);
            testGone(64);
            testShort(4);
            testUnswitched(64, i % 2 == 0);
            testFailing(data, i % 80);
        }
    }
}
