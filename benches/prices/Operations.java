import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/** Each is a loop with one more operation on every turn, and the same loop without it. The difference is its price. */
final class Operations {
    /** Four simple operations, which are the unit. */
    static final class Simple extends Pair {
        long before() {
            long sum = 0;
            for (int x : DATA) sum += (x ^ x >> 20) + (x >> 21);
            return sum;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) sum += x;
            return sum;
        }
    }

    /** An int multiplication. */
    static final class Multiply extends Pair {
        int one = 1;

        long before() {
            long sum = 0;
            for (int x : DATA) sum += x * one;
            return sum;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) sum += x;
            return sum;
        }
    }

    /** An int division. */
    static final class Divide extends Pair {
        int one = 1;

        long before() {
            long sum = 0;
            for (int x : DATA) sum += x / one;
            return sum;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) sum += x;
            return sum;
        }
    }

    /** A long division. */
    static final class DivideLong extends Pair {
        long one = 1;

        long before() {
            long sum = 0;
            for (int x : DATA) sum += x / one;
            return sum;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) sum += x;
            return sum;
        }
    }

    /** A floating-point division. */
    static final class DivideDouble extends Pair {
        final double[] in = Arrays.stream(DATA).asDoubleStream().toArray(), out = new double[N];

        long before() {
            for (int i = 0; i < N; i++) out[i] = in[i] / 3;
            return 0;
        }

        long after() {
            for (int i = 0; i < N; i++) out[i] = in[i];
            return 0;
        }
    }

    /** A square root. */
    static final class SquareRoot extends Pair {
        final double[] in = Arrays.stream(DATA).asDoubleStream().toArray(), out = new double[N];

        long before() {
            for (int i = 0; i < N; i++) out[i] = Math.sqrt(in[i]);
            return 0;
        }

        long after() {
            for (int i = 0; i < N; i++) out[i] = in[i];
            return 0;
        }
    }

    /** One of Math's transcendental functions. */
    static final class Sine extends Pair {
        final double[] in = Arrays.stream(DATA).asDoubleStream().toArray(), out = new double[N];

        long before() {
            for (int i = 0; i < N; i++) out[i] = Math.sin(in[i]);
            return 0;
        }

        long after() {
            for (int i = 0; i < N; i++) out[i] = in[i];
            return 0;
        }
    }

    /** A static call, with its return. */
    static final class DirectCall extends Pair {
        static int opaqueSame(int x) { return x; }

        long before() {
            long sum = 0;
            for (int x : DATA) sum += opaqueSame(x);
            return sum;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) sum += x;
            return sum;
        }
    }

    /** A megamorphic virtual call, with its return. */
    static final class VirtualCall extends Pair {
        abstract static class Base { abstract int same(int x); }
        static final class A extends Base { public int same(int x) { return x; } }
        static final class B extends Base { public int same(int x) { return x; } }
        static final class C extends Base { public int same(int x) { return x; } }

        final Base[] all = Rewrites.make(Base[]::new, i -> i < 200 ? new A() : i < 400 ? new B() : new C());

        long before() {
            long sum = 0;
            for (int i = 0; i < N; i++) sum += all[i].same(i);
            return sum;
        }

        long after() {
            long sum = 0;
            for (int i = 0; i < N; i++) sum += all[i] == null ? 0 : i;
            return sum;
        }
    }

    /** A megamorphic interface call, with its return. */
    static final class InterfaceCall extends Pair {
        interface Base { int same(int x); }
        static final class A implements Base { public int same(int x) { return x; } }
        static final class B implements Base { public int same(int x) { return x; } }
        static final class C implements Base { public int same(int x) { return x; } }

        final Base[] all = Rewrites.make(Base[]::new, i -> i < 200 ? new A() : i < 400 ? new B() : new C());

        long before() {
            long sum = 0;
            for (int i = 0; i < N; i++) sum += all[i].same(i);
            return sum;
        }

        long after() {
            long sum = 0;
            for (int i = 0; i < N; i++) sum += all[i] == null ? 0 : i;
            return sum;
        }
    }

    /** An object of 16 bytes. */
    static final class NewObject extends Pair {
        long before() {
            Object[] out = new Object[N];
            sink = out;
            for (int i = 0; i < N; i++) out[i] = new Object();
            return 0;
        }

        long after() {
            Object[] out = new Object[N];
            sink = out;
            for (int i = 0; i < N; i++) out[i] = this;
            return 0;
        }
    }

    /** An array of 16 ints. */
    static final class NewArray extends Pair {
        long before() {
            Object[] out = new Object[N];
            sink = out;
            for (int i = 0; i < N; i++) out[i] = new int[16];
            return 0;
        }

        long after() {
            Object[] out = new Object[N];
            sink = out;
            for (int i = 0; i < N; i++) out[i] = this;
            return 0;
        }
    }

    /** An array of 256 ints. */
    static final class NewLargeArray extends Pair {
        long before() {
            Object[] out = new Object[N];
            sink = out;
            for (int i = 0; i < N; i++) out[i] = new int[256];
            return 0;
        }

        long after() {
            Object[] out = new Object[N];
            sink = out;
            for (int i = 0; i < N; i++) out[i] = this;
            return 0;
        }
    }

    /** An exception with a stack trace of five frames. */
    static final class NewException extends Pair {
        long before() {
            for (int i = 0; i < N; i++) sink = new Exception();
            return 0;
        }

        long after() {
            return 0;
        }
    }

    /** The store of a reference, beyond that of an int. */
    static final class WriteBarrier extends Pair {
        final Object[] objects = new Object[N];
        final int[] ints = new int[N];

        long before() {
            for (int i = 0; i < N; i++) objects[i] = this;
            return 0;
        }

        long after() {
            for (int i = 0; i < N; i++) ints[i] = i;
            return 0;
        }
    }

    /** A lock and its unlock, with no other thread near. */
    static final class Lock extends Pair {
        final Object[] locks = {new Object(), new Object()};

        long before() {
            long sum = 0;
            for (int x : DATA) synchronized (locks[x & 1]) { sum += x; }
            return sum;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) sum += locks[x & 1] == null ? 0 : x;
            return sum;
        }
    }

    /** The barrier after a volatile store. */
    static final class VolatileStore extends Pair {
        volatile int shared;
        final int[] ints = new int[N];

        long before() {
            for (int i = 0; i < N; i++) shared += DATA[i];
            return 0;
        }

        long after() {
            for (int i = 0; i < N; i++) ints[i] += DATA[i];
            return 0;
        }
    }

    /** An atomic update. */
    static final class CompareAndSet extends Pair {
        final AtomicInteger shared = new AtomicInteger();

        long before() {
            shared.set(0);
            for (int i = 0; i < N; i++) shared.compareAndSet(i, i + 1);
            return 0;
        }

        long after() {
            return 0;
        }
    }
}
