/** Exceptions thrown through a few frames: fresh ones with stack traces, and one reused as a signal. */
public final class Exceptions implements Harness.Workload {
    static final class Signal extends Exception {
        static final Signal INSTANCE = new Signal();

        Signal() {
            super(null, null, false, false);
        }
    }

    int cleanUps;

    int descend(int depth, int value) throws Signal {
        if (depth == 0) {
            if (value % 16 == 0) {
                throw new IllegalArgumentException("a multiple of sixteen");
            }
            if (value % 2 == 0) {
                throw Signal.INSTANCE;
            }
            return value;
        }
        try {
            return descend(depth - 1, value) + 1;
        } finally {
            cleanUps++;
        }
    }

    public long round() {
        cleanUps = 0;
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            try {
                total += descend(4, i);
            } catch (Signal signal) {
                total += 3;
            } catch (IllegalArgumentException e) {
                total += e.getMessage().length();
            }
        }
        return total + cleanUps;
    }
}
