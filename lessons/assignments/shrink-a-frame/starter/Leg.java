/** One leg of a journey. */
final class Leg {
    private static final Thread THREAD =
            Thread.currentThread();
    private static int depth, deepest;

    private final int number, last;

    private Leg(int number, int last) {
        this.number = number;
        this.last = last;
    }

    long km() { return 5 + number * 37L % 400; }
    long kg() { return number * 11L % 60; }
    long hour() { return number * 7L % 24; }

    /** The fare for all the legs after this. */
    long rest() {
        if (Thread.currentThread() != THREAD) {
            throw new Error("another thread");
        }
        if (number == last) return 0;
        deepest = Math.max(deepest, ++depth);
        Leg next = new Leg(number + 1, last);
        long fare = Route.fare(next);
        depth--;
        return fare;
    }

    static long journey(int first, int last) {
        depth = deepest = 0;
        return new Leg(first - 1, last).rest();
    }

    static int deepest() { return deepest; }
}
