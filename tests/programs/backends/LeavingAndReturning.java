import java.io.Serializable;
import org.vmmagic.pragma.NoInline;
import org.vmmagic.pragma.NoOptCompile;

/** Everything that makes compiled frames stop, each from deep inside other compiled frames that hold live values. */
public class LeavingAndReturning {
    record Link(Link next, long value) {}

    interface Source {
        int next(int x);
    }

    static final Object[] OLD = new Object[64];
    static final Object HASHED = new Object();
    static int shared;

    @NoInline
    static long deep(int depth, double carried) {
        if (depth == 0) return 0;
        Link mine = new Link(null, depth);
        return deep(depth - 1, carried + 1) + mine.value + (long) carried;
    }

    @NoInline
    static int forever(int depth) {
        return forever(depth + 1) + 1;
    }

    @NoOptCompile
    static int interpreted(int x) {
        if (x % 64 == 0) throw new IllegalStateException();
        return x / 2;
    }

    @NoInline
    static int through(int depth, int x) {
        try {
            return depth == 0 ? interpreted(x) : through(depth - 1, x) + depth;
        } finally {
            shared++;
        }
    }

    /** Young objects that only an old array holds, across collections. */
    @NoInline
    static long churn(int x) {
        long sum = OLD[x & 63] instanceof Link link ? link.value + link.next.value : 0;
        OLD[x & 63] = new Link(new Link(null, x), new int[x % 1000 == 0 ? 100_000 : x & 255].length);
        return sum + new byte[2][x & 3][1].length;
    }

    @NoInline
    static long nested(int size) {
        long sum = 0;
        outer:
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < size; j++) {
                for (int k = 0; k < size; k++) {
                    if (i + j + k == 2 * size) continue outer;
                    sum += i ^ j * k;
                }
                sum -= j;
            }
        }
        return sum;
    }

    @NoInline
    static void locked(int x) {
        synchronized (HASHED) {
            synchronized (OLD) {
                int before = shared;
                synchronized (OLD) {
                    for (int i = 0; i < (x & 31); i++) shared = i;
                }
                shared = before + 1;
            }
        }
    }

    @NoInline
    static int kinds(Object object, Source source) {
        int bits = object instanceof Serializable ? 1 : 0;
        bits += object instanceof Comparable ? 2 : 0;
        bits += object instanceof Object[] ? 4 : 0;
        return source.next(bits + (object instanceof Number ? 8 : 0));
    }

    public static void main(String[] args) throws InterruptedException {
        long sum = 0;
        for (int i = 0; i < 40; i++) sum += deep(5000, i);
        System.out.println(sum);
        try {
            forever(0);
        } catch (StackOverflowError e) {
            System.out.println("overflowed");
        }

        Object[] objects = {"text", 1, OLD, HASHED, new int[0], null};
        Source[] sources = {x -> x + 1, x -> x * 2, Math::negateExact, LeavingAndReturning::interpreted};
        for (int i = 1; i < 40_000; i++) {
            try {
                sum += through(3, i) + churn(i) + kinds(objects[i % 6], sources[i % 4]);
            } catch (IllegalStateException e) {
                sum += shared;
            }
        }
        System.out.println(sum + " " + nested(150));

        HASHED.hashCode();
        shared = 0;
        Runnable work = () -> {
            for (int i = 0; i < 30_000; i++) locked(i);
        };
        Thread other = new Thread(work);
        other.start();
        work.run();
        other.join();
        System.out.println(shared);
    }
}
