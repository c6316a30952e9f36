import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** JLex, which its authors wrote in 1996, making a scanner for Java's tokens. It must be on the class path. */
public final class Lexer implements Harness.Workload {
    public long round() throws Exception {
        PrintStream console = System.out;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        try {
            Class.forName("JLex.Main").getMethod("main", String[].class).invoke(null, (Object) new String[] {"Tokens.lex"});
        } finally {
            System.setOut(console);
        }
        return Arrays.hashCode(Files.readAllBytes(Path.of("Tokens.lex.java")));
    }
}
