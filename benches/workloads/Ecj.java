import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;

/** Eclipse's compiler, on the file that {@link Javac} compiles. */
public final class Ecj implements Harness.Workload {
    public long round() throws Exception {
        String options = "-g -proc:none -nowarn -8 -bootclasspath platform -cp out -d out Inventory.java";
        PrintWriter messages = new PrintWriter(System.err, true);
        if (!BatchCompiler.compile(options, messages, messages, null)) {
            throw new AssertionError("ecj failed");
        }
        return Arrays.hashCode(Files.readAllBytes(Path.of("out", "Inventory.class")));
    }
}
