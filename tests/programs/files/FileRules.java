import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.zip.*;

/** Files through java.io and java.nio.file, their errors, and zlib. The same on a disk as in memory. */
public class FileRules {
    static void show(String what, Callable<Object> action) {
        try {
            System.out.println(what + ": " + action.call());
        } catch (Exception failure) {
            System.out.println(what + ": " + failure);
        }
    }

    static void streams() throws IOException {
        new File("d/e").mkdirs();
        try (var out = new FileWriter("d/a.txt")) {
            out.write("one\n");
        }
        try (var out = new FileOutputStream("d/a.txt", true)) {
            out.write('2');
        }
        var in = new FileInputStream("d/a.txt");
        show("skip, available, read", () -> in.skip(2) + " " + in.available() + " " + in.read());
        show("bounds", () -> in.read(new byte[2], 1, 2));
        show("rest, end", () -> in.readAllBytes().length + " " + in.read());
        in.close();
        show("closed", in::read);
        show("missing", () -> new FileReader("d/none"));
        show("a folder", () -> new FileInputStream("d"));
        show("under a file", () -> new FileOutputStream("d/a.txt/x"));
        show("new twice", () -> new File("d/n").createNewFile() + " " + new File("d/n").createNewFile());
        show("delete", () -> new File("d").delete() + " " + new File("d/n").delete());
        show("list", () -> new TreeSet<>(List.of(new File("d").list())) + " " + new File("d/a.txt").list());
        show("canonical", () -> new File("d/e/../x/y").getCanonicalFile().equals(new File("d/x/y").getAbsoluteFile()));
        try (var file = new RandomAccessFile("d/r", "rw")) {
            file.seek(6);
            file.writeInt(7);
            file.setLength(8);
            show("random access", () -> file.length() + " " + file.getFilePointer() + " " + file.read());
        }
        show("read only", () -> { new RandomAccessFile("d/r", "r").write(1); return "written"; });
    }

    static void paths() throws IOException {
        Path a = Path.of("d/a.txt"), b = Path.of("d/b.txt");
        show("copy", () -> Files.readAllLines(Files.copy(a, b, StandardCopyOption.COPY_ATTRIBUTES)));
        show("copy again", () -> Files.copy(a, b));
        show("append", () -> Files.size(Files.writeString(b, "é", APPEND)));
        show("move", () -> Files.move(b, Path.of("d/e/c.txt")) + " " + Files.exists(b));
        show("walk", () -> Files.walk(Path.of("d")).sorted().toList());
        show("not empty", () -> Files.deleteIfExists(Path.of("d/e")));
        show("no such", () -> Files.readString(b));
        show("read a folder", () -> Files.readString(Path.of("d")));
        show("list a file", () -> Files.list(a));
        show("time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(a, FileTime.fromMillis(86_400_123))));
        show("same", () -> Files.isSameFile(a, Path.of("d/e/../a.txt")));
        Path temporary = Files.createTempFile("rules", null);
        show("private", () -> PosixFilePermissions.toString(Files.getPosixFilePermissions(temporary)));
        Files.delete(temporary);
        try (var channel = FileChannel.open(Path.of("d/c"), CREATE, READ, WRITE); var lock = channel.lock()) {
            channel.write(new ByteBuffer[] {UTF_8.encode("scatter "), UTF_8.encode("gather")});
            channel.write(UTF_8.encode("S"), 0);
            ByteBuffer[] parts = {ByteBuffer.allocate(4), ByteBuffer.allocateDirect(20)};
            show("channel", () -> channel.position(0).read(parts) + " " + UTF_8.decode(parts[1].flip()));
            show("mapped", () -> UTF_8.decode(channel.map(FileChannel.MapMode.READ_ONLY, 0, 7)));
            show("truncated", () -> channel.truncate(3).size() + " " + channel.position());
        }
    }

    static void zlib() throws IOException {
        byte[] text = "siphon ".repeat(30_000).getBytes(UTF_8);
        try (var zip = new ZipOutputStream(new FileOutputStream("d/z.zip"))) {
            zip.putNextEntry(new ZipEntry("t"));
            zip.write(text);
        }
        try (var zip = new ZipFile("d/z.zip")) {
            ZipEntry entry = zip.getEntry("t");
            show("zip", () -> entry.getCrc() + " " + Arrays.equals(text, zip.getInputStream(entry).readAllBytes()));
        }
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            gzip.write(text);
        }
        show("gzip", () -> new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes().length);
        show("not zlib", () -> new InflaterInputStream(new ByteArrayInputStream(text)).read());
        var adler = new Adler32();
        adler.update(ByteBuffer.allocateDirect(5).put(text, 0, 5).flip());
        show("adler", adler::getValue);
    }

    public static void main(String[] args) throws IOException {
        streams();
        paths();
        zlib();
    }
}
