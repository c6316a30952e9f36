import com.sun.tools.javac.api.Driver;
import com.sun.tools.javac.api.MemoryFileManager;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Compiles with Siphon's driver. The classes that it loads, and those that javac reads, make up the compiler pack. */
public class Compiling implements MemoryFileManager.Classes {
    private static final Path MODULES = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules");

    public static void main(String[] args) throws IOException {
        String everyday = Files.readString(Path.of("java", "tools", "training", "Everyday.java"));
        Object[] good = Driver.compile(new String[] {"Everyday.java", everyday}, new Compiling());
        Object[] bad = Driver.compile(new String[] {"Bad.java", "void main() { int i = \"\".size(); }"}, new Compiling());
        if (((String[]) good[0]).length == 0 || ((String[]) bad[2]).length == 0) {
            throw new AssertionError(String.join("\n", (String[]) good[2]));
        }
    }

    @Override
    public byte[] read(String module, String path) {
        System.out.println(path);
        try {
            return module.isEmpty() ? null : Files.readAllBytes(MODULES.resolve(module).resolve(path));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public String[] list(String module, String folder, boolean deep) {
        Path root = MODULES.resolve(module);
        if (module.isEmpty() || !Files.isDirectory(root.resolve(folder))) {
            return new String[0];
        }
        try (Stream<Path> files = Files.list(root.resolve(folder))) {
            return files.map(file -> root.relativize(file).toString()).toArray(String[]::new);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
