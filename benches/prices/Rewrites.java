import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;

/** Rewrites that a course on performance teaches. Each should gain in steps if it gains on HotSpot. */
final class Rewrites {
    interface Op {
        int apply(int x);

        final class Add implements Op { public int apply(int x) { return x + 7; } }
        final class Mul implements Op { public int apply(int x) { return x * 31; } }
        final class Xor implements Op { public int apply(int x) { return x ^ 0x55; } }
    }

    static <T> T[] make(IntFunction<T[]> array, IntFunction<T> element) {
        T[] all = array.apply(Pair.N);
        Arrays.setAll(all, element);
        return all;
    }

    /** The commonest of three receivers is tested for by hand. */
    static final class PeelReceiver extends Pair {
        final Op[] ops = make(Op[]::new, i -> i % 10 < 6 ? new Op.Add() : i % 10 < 8 ? new Op.Mul() : new Op.Xor());

        long before() {
            int x = 1;
            for (Op op : ops) x = op.apply(x);
            return x;
        }

        long after() {
            int x = 1;
            for (Op op : ops) x = op instanceof Op.Add add ? add.apply(x) : op.apply(x);
            return x;
        }
    }

    /** Objects of three classes get a loop for each class. */
    static final class GroupByClass extends Pair {
        final Op[] all = make(Op[]::new, i -> i < 200 ? new Op.Add() : i < 400 ? new Op.Mul() : new Op.Xor());

        long before() {
            long sum = 0;
            for (int i = 0; i < N; i++) sum += all[i].apply(i);
            return sum;
        }

        long after() {
            long sum = 0;
            for (int i = 0; i < 200; i++) sum += all[i].apply(i);
            for (int i = 200; i < 400; i++) sum += all[i].apply(i);
            for (int i = 400; i < N; i++) sum += all[i].apply(i);
            return sum;
        }
    }

    /** A small method is inlined. */
    static final class Inline extends Pair {
        static int opaqueHalf(int x) { return x >> 1; }
        static int half(int x) { return x >> 1; }

        long before() {
            long sum = 0;
            for (int x : DATA) sum += opaqueHalf(x);
            return sum;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) sum += half(x);
            return sum;
        }
    }

    /** The sum is a long, not a Long. */
    static final class UnboxSum extends Pair {
        long before() {
            Long sum = 0L;
            for (int x : DATA) sum += x;
            return sum;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) sum += x;
            return sum;
        }
    }

    /** The numbers are in an array, not in a list of boxes. */
    static final class UnboxList extends Pair {
        final List<Integer> list = new ArrayList<>(Arrays.stream(DATA).boxed().toList());

        long before() {
            long sum = 0;
            for (int x : list) sum += x;
            return sum;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) sum += x;
            return sum;
        }
    }

    /** A list that is read by index is an ArrayList, not a LinkedList. */
    static final class IndexedList extends Pair {
        final List<Integer> linked = new LinkedList<>(Arrays.stream(DATA).boxed().toList());
        final List<Integer> array = new ArrayList<>(linked);

        long before() {
            long sum = 0;
            for (int i = 0; i < 50; i++) sum += linked.get(i);
            return sum;
        }

        long after() {
            long sum = 0;
            for (int i = 0; i < 50; i++) sum += array.get(i);
            return sum;
        }
    }

    /** A table with small keys is an array, not a HashMap. */
    static final class ArrayForMap extends Pair {
        final Map<Integer, Integer> map = new HashMap<>();
        { for (int i = 0; i < 64; i++) map.put(i, DATA[i]); }

        long before() {
            long sum = 0;
            for (int x : DATA) sum += map.get(x & 63);
            return sum;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) sum += DATA[x & 63];
            return sum;
        }
    }

    /** An object no longer escapes, and so is not allocated. */
    static final class NoEscape extends Pair {
        record Point(int x, int y) {}

        long before() {
            long sum = 0;
            for (int x : DATA) { Point p = new Point(x, 1); sink = p; sum += p.x + p.y; }
            return sum;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) { Point p = new Point(x, 1); sum += p.x + p.y; }
            return sum;
        }
    }

    /** One buffer serves every turn. */
    static final class ReuseBuffer extends Pair {
        static int opaqueFill(int[] buffer, int x) { return buffer[x & 63] = x; }

        long before() {
            long sum = 0;
            for (int x : DATA) sum += opaqueFill(new int[256], x);
            return sum;
        }

        long after() {
            long sum = 0;
            int[] buffer = new int[256];
            for (int x : DATA) sum += opaqueFill(buffer, x);
            return sum;
        }
    }

    /** A string is built with a StringBuilder, not with +=. */
    static final class Builder extends Pair {
        long before() {
            String text = "";
            for (int i = 0; i < 100; i++) text += (char) ('a' + i % 26);
            return text.length();
        }

        long after() {
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < 100; i++) text.append((char) ('a' + i % 26));
            return text.toString().length();
        }
    }

    /** A list that one thread uses is an ArrayList, not a Vector. */
    static final class Unsynchronized extends Pair {
        final List<Integer> vector = new Vector<>(Arrays.stream(DATA).boxed().toList());
        final List<Integer> array = new ArrayList<>(vector);

        long before() {
            long sum = 0;
            for (int i = 0; i < N; i++) sum += vector.get(i);
            return sum;
        }

        long after() {
            long sum = 0;
            for (int i = 0; i < N; i++) sum += array.get(i);
            return sum;
        }
    }

    /** A lock is taken around the loop, not inside it. */
    static final class LockOnce extends Pair {
        long before() {
            long sum = 0;
            for (int x : DATA) synchronized (this) { sum += x; }
            return sum;
        }

        long after() {
            long sum = 0;
            synchronized (this) { for (int x : DATA) sum += x; }
            return sum;
        }
    }

    /** A volatile field is written once, after the loop. */
    static final class LocalForVolatile extends Pair {
        volatile long total;

        long before() {
            total = 0;
            for (int x : DATA) total += x;
            return total;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) sum += x;
            return total = sum;
        }
    }

    /** An AtomicLong is added to once, after the loop. */
    static final class LocalForAtomic extends Pair {
        final AtomicLong total = new AtomicLong();

        long before() {
            total.set(0);
            for (int x : DATA) total.addAndGet(x);
            return total.get();
        }

        long after() {
            long sum = 0;
            total.set(0);
            for (int x : DATA) sum += x;
            return total.addAndGet(sum);
        }
    }

    /** A remainder by a power of two becomes a mask. */
    static final class Mask extends Pair {
        int size = 64;

        long before() {
            long sum = 0;
            for (int x : DATA) sum += x % size;
            return sum;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) sum += x & size - 1;
            return sum;
        }
    }

    /** A divisor is a constant, not a field. */
    static final class ConstantDivisor extends Pair {
        int base = 10;

        long before() {
            long sum = 0;
            for (int x : DATA) sum += x / base;
            return sum;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) sum += x / 10;
            return sum;
        }
    }

    /** A division by an invariant becomes a multiplication. */
    static final class Reciprocal extends Pair {
        double scale = 8;
        final double[] out = new double[N];

        long before() {
            for (int i = 0; i < N; i++) out[i] = DATA[i] / scale;
            return (long) out[7];
        }

        long after() {
            double factor = 1 / scale;
            for (int i = 0; i < N; i++) out[i] = DATA[i] * factor;
            return (long) out[7];
        }
    }

    /** A cube is two multiplications, not Math.pow. */
    static final class Cube extends Pair {
        long before() {
            long sum = 0;
            for (int x : DATA) sum += (long) Math.pow(x & 255, 3);
            return sum;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) { double y = x & 255; sum += (long) (y * y * y); }
            return sum;
        }
    }

    /** A failure is a result, not an exception. */
    static final class NoException extends Pair {
        static int opaqueOrThrow(int x) { if (x % 16 == 0) throw new IllegalStateException(); return x; }
        static int opaqueOrZero(int x) { return x % 16 == 0 ? 0 : x; }

        long before() {
            long sum = 0;
            for (int x : DATA) try { sum += opaqueOrThrow(x); } catch (IllegalStateException e) { sink = e; }
            return sum;
        }

        long after() {
            long sum = 0;
            for (int x : DATA) sum += opaqueOrZero(x);
            return sum;
        }
    }

    /** A method handle is in a static final field. */
    static final class ConstantHandle extends Pair {
        static final MethodHandle FIXED = MethodHandles.identity(int.class);
        static MethodHandle variable = FIXED;

        long before() {
            long sum = 0;
            try { for (int x : DATA) sum += (int) variable.invokeExact(x); } catch (Throwable e) { sink = e; }
            return sum;
        }

        long after() {
            long sum = 0;
            try { for (int x : DATA) sum += (int) FIXED.invokeExact(x); } catch (Throwable e) { sink = e; }
            return sum;
        }
    }

    /** A short stream becomes a loop. */
    static final class LoopForStream extends Pair {
        final List<Integer> list = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6));

        long before() {
            long sum = 0;
            for (int i = 0; i < 20; i++) sum += list.stream().filter(x -> x > 2).mapToInt(x -> x).sum();
            return sum;
        }

        long after() {
            long sum = 0;
            for (int i = 0; i < 20; i++) for (int x : list) sum += x > 2 ? x : 0;
            return sum;
        }
    }

    /** An array is copied by System.arraycopy, not by a loop. */
    static final class BulkCopy extends Pair {
        final int[] copy = new int[N];

        long before() {
            for (int i = 0; i < N; i++) copy[i] = DATA[i];
            return copy[7];
        }

        long after() {
            System.arraycopy(DATA, 0, copy, 0, N);
            return copy[7];
        }
    }
}
