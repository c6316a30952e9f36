// Run with -Xmx16m. Compiled code has left objects out, and has to make them just when the heap is full.
public class FullHeapInCompiledCode {
    record Link(Link next, long[] load) {}

    static class Pair { long left, right; }

    static Link hoard;
    static Pair kept;

    static void fillWithTemporaries() {
        for (int i = 0; ; i++) {
            Pair temporary = new Pair();
            temporary.left = i;
            synchronized (temporary) {
                hoard = new Link(hoard, null);
                temporary.right = temporary.left;
            }
        }
    }

    static void fillToTheBrim() {
        for (int size = 4096; size > 0; size /= 8) {
            try {
                while (true) hoard = new Link(hoard, new long[size]);
            } catch (OutOfMemoryError full) {
                // A smaller array may still fit.
            }
        }
    }

    static long work(int i, boolean keep) {
        Pair pair = new Pair();
        pair.left = i;
        if (keep) kept = pair;
        return pair.left;
    }

    static int handlesItsOwnError(int i, boolean keep) {
        try {
            Pair pair = new Pair();
            if (keep) hoard = new Link(new Link(hoard, new long[1 << 20]), null);
            return (int) pair.left + i;
        } catch (OutOfMemoryError full) {
            return -1;
        }
    }

    public static void main(String[] args) {
        for (int round = 0; round < 4; round++) {
            try {
                fillWithTemporaries();
            } catch (OutOfMemoryError full) {
                hoard = null;
                System.out.println("caught in round " + round);
            }
        }
        for (int i = 0; i < 50_000; i++) work(i, false);
        for (int i = 0; i < 50_000; i++) handlesItsOwnError(i, false);
        fillToTheBrim();
        try {
            work(1, true);
            handlesItsOwnError(1, true);
        } catch (OutOfMemoryError full) {
            // Whether there was room for one more is a matter of luck.
        }
        hoard = null;
        System.out.println("survived");
    }
}
