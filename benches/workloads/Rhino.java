import java.nio.file.Files;
import java.nio.file.Path;
import org.mozilla.javascript.Context;

/** Rhino parses a script, and runs it in its own interpreter. */
public final class Rhino implements Harness.Workload {
    public long round() throws Exception {
        try (Context context = Context.enter()) {
            context.setLanguageVersion(Context.VERSION_ES6);
            context.setOptimizationLevel(-1);
            String script = Files.readString(Path.of("library.js"));
            Object report = context.evaluateString(context.initSafeStandardObjects(), script, "library.js", 1, null);
            return report.toString().hashCode();
        }
    }
}
