import clojure.lang.IFn;
import java.nio.file.Files;
import java.nio.file.Path;

/** Clojure compiles a program once, and runs it in each round. */
public final class Clojure implements Harness.Workload {
    private final IFn program;

    public Clojure() throws Exception {
        IFn load = clojure.java.api.Clojure.var("clojure.core/load-string");
        program = (IFn) load.invoke(Files.readString(Path.of("orders.clj")));
    }

    public long round() {
        return program.invoke().toString().hashCode();
    }
}
