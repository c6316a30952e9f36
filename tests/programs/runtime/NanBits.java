import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.*;
import java.util.*;

// Prints each pattern of bits that a NaN shows, by any route and in any tier. On HotSpot they depend on the processor.
public class NanBits {
    static double zero, staticDouble;
    float field;

    static final double[] DOUBLES = new double[40];
    static final float[] FLOATS = new float[40];
    static final NanBits OBJECT = new NanBits();

    static void make(int way) {
        double constant = 0.0;
        double nan = switch (way) {
            case 0 -> constant / constant;
            case 1 -> zero / zero;
            case 2 -> -(zero / zero);
            default -> Double.longBitsToDouble(0x7ff0_0000_0000_0123L) + Math.sqrt(zero - 1);
        };
        DOUBLES[1] = staticDouble = nan;
        FLOATS[1] = OBJECT.field = (float) nan;
    }

    static void look(Set<String> seen) throws Exception {
        MemorySegment doubles = MemorySegment.ofArray(DOUBLES), floats = MemorySegment.ofArray(FLOATS);
        long byBytes = 0;
        for (int i = 7; i >= 0; i--) byBytes = byBytes << 8 | doubles.get(JAVA_BYTE, 8 + i) & 0xff;
        long[] copied = new long[DOUBLES.length];
        MemorySegment.ofArray(copied).copyFrom(doubles);
        ByteBuffer swapped = ByteBuffer.allocate(8 * DOUBLES.length), direct = ByteBuffer.allocateDirect(4 * FLOATS.length);
        swapped.asDoubleBuffer().put(DOUBLES);
        direct.order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().put(FLOATS);
        for (long bits : new long[] {doubles.get(JAVA_LONG, 8), byBytes, copied[1], swapped.getLong(8)}) {
            seen.add(Long.toHexString(bits));
        }
        for (int bits : new int[] {floats.get(JAVA_INT, 4), (int) (floats.get(JAVA_LONG_UNALIGNED, 0) >> 32), direct.getInt(4)}) {
            seen.add(Integer.toHexString(bits));
        }
        // An atomic update compares bits.
        var lookup = MethodHandles.lookup();
        seen.add("" + lookup.findVarHandle(NanBits.class, "field", float.class).compareAndSet(OBJECT, Float.NaN, 1f));
        seen.add("" + lookup.findStaticVarHandle(NanBits.class, "staticDouble", double.class).compareAndSet(Double.NaN, 1d));
        seen.add("" + MethodHandles.arrayElementVarHandle(double[].class).compareAndSet(DOUBLES, 1, Double.NaN, 1d));
    }

    public static void main(String[] args) throws Exception {
        Set<String> seen = new TreeSet<>();
        for (int round = 0; round < 2; round++) {
            for (int way = 0; way < 4; way++) {
                make(way);
                look(seen);
            }
            for (int i = 0; i < 20_000; i++) make(i % 4);
        }
        System.out.println(seen);
    }
}
