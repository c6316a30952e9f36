import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** javac, as an ordinary program. It reads the platform's classes from a folder, so that every VM does the same work. */
public final class Javac implements Harness.Workload {
    public long round() throws Exception {
        String options = "-g -proc:none -Xlint:-options -source 8 -target 8 -bootclasspath platform -cp out -d out";
        if (com.sun.tools.javac.Main.compile((options + " Inventory.java").split(" ")) != 0) {
            throw new AssertionError("javac failed");
        }
        return Arrays.hashCode(Files.readAllBytes(Path.of("out", "Inventory.class")));
    }
}
