import java.nio.file.Files;
import java.nio.file.Path;

/** What Siphon's warm compiler is measured against: {@code Recompile FILE EDITS} prints each compilation's nanoseconds. */
public final class Recompile {
    public static void main(String[] args) throws Exception {
        Path file = Files.createDirectories(Path.of("edited")).resolve(args[0]);
        String source = Files.readString(Path.of(args[0]));
        for (int edit = 0; edit < Integer.parseInt(args[1]); edit++) {
            Files.writeString(file, source.replace("REORDER_LEVEL = 5", "REORDER_LEVEL = " + edit));
            long start = System.nanoTime();
            if (com.sun.tools.javac.Main.compile(new String[] {"-g", "-proc:none", file.toString()}) != 0) {
                throw new AssertionError("javac failed");
            }
            System.out.println(System.nanoTime() - start);
        }
    }
}
