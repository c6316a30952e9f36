// Everything that reaches memory through Unsafe: atomics of each width, statics, buffers and foreign memory.
import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.*;
import java.util.concurrent.atomic.*;

public class RawMemory {
    static byte small = 1;
    static String text = "a";
    byte first = 2, second = 3;
    Object between = "b";

    public static void main(String[] args) throws Exception {
        var lookup = MethodHandles.lookup();
        RawMemory object = new RawMemory();
        System.out.println(lookup.findStaticVarHandle(RawMemory.class, "small", byte.class).getAndAdd((byte) -5));
        System.out.println(lookup.findStaticVarHandle(RawMemory.class, "text", String.class).compareAndSet("a", "c"));
        System.out.println(lookup.findVarHandle(RawMemory.class, "second", byte.class).getAndSet(object, (byte) -1));
        System.out.println(small + text + object.first + object.second + object.between);

        AtomicReferenceArray<String> old = new AtomicReferenceArray<>(3);
        System.gc();
        old.compareAndSet(2, null, new String("young"));
        for (int i = 0; i < 200; i++) object.between = new int[10_000];
        System.out.println(old + " " + new AtomicInteger(-1).getAndAdd(2) + " " + new AtomicLong(-1).addAndGet(1L << 40));

        ByteBuffer direct = ByteBuffer.allocateDirect(24).putShort((short) -2).putInt(-3).putDouble(0.5);
        direct.asIntBuffer().put(new int[] {0x01020304, 5});
        System.out.println(direct.getShort(0) + " " + direct.getInt(2) + " " + direct.getDouble(6) + " " + direct.get(14));

        MemorySegment segment;
        try (Arena arena = Arena.ofConfined()) {
            segment = arena.allocate(16).fill((byte) 1);
            MemorySegment.copy(new int[] {7, 8}, 0, segment, ValueLayout.JAVA_INT, 4, 2);
            System.out.println(java.util.Arrays.toString(segment.toArray(ValueLayout.JAVA_INT)));
        }
        try {
            segment.get(ValueLayout.JAVA_INT, 0);
        } catch (IllegalStateException closed) {
            System.out.println(closed);
        }
    }
}
