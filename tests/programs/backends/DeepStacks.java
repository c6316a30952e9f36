// Recursion that is deeper than the host's stack, and what can happen to its frames while they wait.
public class DeepStacks {
    static final int DEPTH = 4000;
    static final Object LOCK = new Object();
    static volatile int turns;

    interface Link {
        double follow(int depth, long carried);
    }

    static final Link[] LINKS = {
        (depth, carried) -> depth == 0 ? carried : DeepStacks.LINKS[1].follow(depth - 1, carried + depth) + 0.5,
        (depth, carried) -> depth == 0 ? -carried : 1f + DeepStacks.LINKS[0].follow(depth - 1, carried ^ depth),
    };

    static int[] allocating(int depth) {
        int[] own = {depth, 0};
        if (depth > 0) own[1] = allocating(depth - 1)[1] + own[0];
        return own;
    }

    static long looping(int depth) {
        long sum = depth;
        for (int way = 0; way < 3; way++) sum += way == 1 && depth > 0 ? looping(depth - 1) : way;
        return sum;
    }

    static int throwing(int depth) {
        try {
            if (depth == 0) throw new IllegalStateException("at the bottom");
            return throwing(depth - 1) + 1;
        } catch (IllegalStateException failure) {
            if (depth < DEPTH - 100) throw failure;
            return failure.getStackTrace().length;
        }
    }

    static int locking(int depth) {
        synchronized (depth % 50 == 0 ? LOCK : new Object()) {
            return depth == 0 ? (Thread.holdsLock(LOCK) ? 1 : 0) : locking(depth - 1) + 1;
        }
    }

    static int surprised(int depth, Object atBottom) {
        return depth == 0 ? atBottom.hashCode() : surprised(depth - 1, atBottom) ^ depth;
    }

    static void attempt() {
        long sum = 0;
        for (int turn = 0; turn < 12; turn++) {
            sum += (long) LINKS[turn & 1].follow(DEPTH + turn, turn) + allocating(DEPTH)[1] + looping(DEPTH);
            sum += throwing(DEPTH) + locking(DEPTH) + surprised(DEPTH, turn < 10 ? (Object) turn : "another class");
        }
        System.out.println(sum);
    }

    public static void main(String[] args) throws Exception {
        Thread deep = new Thread(null, DeepStacks::attempt, "deep", 8 << 20);
        deep.start();
        // The other thread is alone for long stretches, and has to give way when this one wakes.
        for (; turns < 3; turns++) Thread.sleep(3);
        deep.join();
    }
}
