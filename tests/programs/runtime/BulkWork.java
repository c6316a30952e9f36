import java.io.*;
import java.lang.foreign.*;
import java.lang.invoke.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;

// Prints each operation that goes through a megabyte for fewer steps than copying it takes. A step is a nanosecond.
public class BulkWork {
    static final int SIZE = 1 << 20, LEAST_STEPS = SIZE / 40;

    interface Operation { void run() throws Throwable; }

    static void measure(String name, Operation operation) throws Throwable {
        long least = Long.MAX_VALUE;
        // The first time, classes are loaded. A collection may fall in the second.
        for (int i = 0; i < 3; i++) {
            long start = System.nanoTime();
            operation.run();
            least = Math.min(least, System.nanoTime() - start);
        }
        if (least < LEAST_STEPS) System.out.println(name);
    }

    static Operation failing(Class<? extends Throwable> expected, Operation operation) {
        return () -> {
            try {
                operation.run();
            } catch (Throwable thrown) {
                if (expected.isInstance(thrown)) return;
                throw thrown;
            }
            throw new AssertionError("no " + expected);
        };
    }

    static void descend(int depth, Operation operation) throws Throwable {
        if (depth == 0) operation.run();
        else descend(depth - 1, operation);
    }

    public static void main(String[] args) throws Throwable {
        byte[] bytes = new byte[SIZE], other = new byte[SIZE], small = new byte[SIZE / 100];
        ByteBuffer direct = ByteBuffer.allocateDirect(SIZE);
        String text = "a".repeat(SIZE), twin = "a".repeat(SIZE);
        measure("doing nothing", () -> {});

        measure("crc", () -> new CRC32().update(bytes));
        measure("crc, direct", () -> new CRC32().update(direct.clear()));
        measure("adler", () -> new Adler32().update(bytes));
        measure("adler, direct", () -> new Adler32().update(direct.clear()));
        Deflater deflater = new Deflater();
        Inflater inflater = new Inflater();
        measure("dictionary", () -> deflater.setDictionary(bytes));
        measure("deflate", () -> { deflater.reset(); deflater.setInput(bytes); deflater.finish(); deflater.deflate(small); });
        measure("inflate", () -> { inflater.reset(); inflater.setInput(small); inflater.inflate(other); });

        Path path = Path.of("big");
        try (var file = new RandomAccessFile("big", "rw"); var random = new FileInputStream("/dev/urandom")) {
            FileChannel channel = file.getChannel();
            measure("write", () -> { file.seek(0); file.write(bytes); });
            measure("read", () -> { file.seek(0); file.read(other); });
            measure("write, direct", () -> channel.write(direct.clear(), 0));
            measure("read, direct", () -> channel.read(direct.clear(), 0));
            measure("map", () -> channel.map(FileChannel.MapMode.READ_ONLY, 0, SIZE));
            measure("copy a file", () -> Files.copy(path, Path.of("copy"), StandardCopyOption.REPLACE_EXISTING));
            measure("lengthen", () -> { file.setLength(0); file.setLength(SIZE); });
            measure("write past the end", () -> { file.setLength(0); file.seek(SIZE); file.write(1); });
            measure("random bytes", () -> random.read(other));
        }
        File longName = new File(text);
        measure("a long path", longName::exists);
        File here = new File("here"), there = new File("there");
        here.mkdir();
        for (int i = 0; i < 4000; i++) new File(here, "f" + i).createNewFile();
        measure("ask for a file", () -> { for (int i = 0; i < 40; i++) there.exists(); });
        measure("list", () -> Files.newDirectoryStream(here.toPath()).close());
        measure("move a folder", () -> { here.renameTo(there); there.renameTo(here); });

        measure("allocate outside the heap", () -> { try (Arena arena = Arena.ofConfined()) { arena.allocateFrom(ValueLayout.JAVA_BYTE, bytes); } });
        measure("fill a segment", () -> MemorySegment.ofArray(other).fill((byte) 0));
        measure("copy a segment", () -> direct.clear().put(bytes));

        measure("intern", text::intern);
        measure("equals", () -> text.equals(twin));
        measure("compare", () -> text.compareTo(twin));
        measure("find a character", () -> text.indexOf('b'));
        measure("find a string", () -> text.indexOf(twin));
        measure("name a library", () -> System.mapLibraryName(text));
        measure("find a method", failing(NoSuchMethodException.class,
                () -> MethodHandles.lookup().findStatic(BulkWork.class, text, MethodType.methodType(void.class))));
        measure("define a class", failing(ClassFormatError.class, () -> new ClassLoader() {{ defineClass(null, bytes, 0, SIZE); }}));

        Object[] objects = new Object[SIZE / 4];
        objects[objects.length - 1] = 1;
        String[] strings = new String[objects.length];
        measure("a copy that fails at its end", failing(ArrayStoreException.class, () -> System.arraycopy(objects, 0, strings, 0, strings.length)));
        measure("fill", () -> Arrays.fill(other, (byte) 0));
        measure("mismatch", () -> Arrays.mismatch(bytes, other));
        measure("hash", () -> Arrays.hashCode(bytes));

        descend(SIZE / 256, () -> {
            measure("walk the stack", () -> StackWalker.getInstance().walk(frames -> frames.findFirst()));
            measure("deoptimise the stack", siphon.Vm::deoptimizeFrames);
        });
    }
}
