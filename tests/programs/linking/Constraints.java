import java.util.Set;
import java.util.concurrent.Callable;

/** A loader with a Token of its own may not pass one to, or take one from, the classes of another loader. */
public class Constraints {
    public static class Token {}
    public static class Late {}
    public static class Shared {
        public static Token kept = new Token();
        public static void take(Token token) {}
        public static Late later() { return null; }
        public void accept(Token token) {}
    }
    public static class Calls implements Callable<Object> { public Object call() { Shared.take(new Token()); return "passed"; } }
    public static class Reads implements Callable<Object> { public Object call() { new Token(); return Shared.kept != null; } }
    public static class LoadsAfter implements Callable<Object> { public Object call() { Shared.take(null); return new Token() != null; } }
    public static class NeverLoads implements Callable<Object> { public Object call() { return Shared.later(); } }
    public static class Overrides extends Shared implements Callable<Object> {
        @Override public void accept(Token token) {}
        public Object call() { return new Token() != null; }
    }
    public static class Nestmate implements Callable<Object> { public Object call() { return secret; } }
    public static class Orphan implements Callable<Object> {
        public Object call() throws Exception { Callable<Object> host = () -> getClass().getNestHost().getName(); return host.call(); }
    }
    private static String secret = "secret";

    static class Own extends ClassLoader {
        final Set<String> own;
        Own(String... names) { super("own", Constraints.class.getClassLoader()); own = Set.of(names); }

        @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.equals("Constraints") && own.contains("Orphan")) throw new ClassNotFoundException(name);
            if (!own.contains(name.replace("Constraints$", ""))) return super.loadClass(name, resolve);
            if (findLoadedClass(name) instanceof Class<?> known) return known;
            try (var in = getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static void attempt(String... own) throws Exception {
        Object outcome;
        try {
            outcome = ((Callable<?>) new Own(own).loadClass("Constraints$" + own[0]).getConstructor().newInstance()).call();
        } catch (LinkageError e) {
            outcome = e.toString().replaceAll(" @\\p{XDigit}+", "");
        }
        System.out.println(String.join(" with ", own) + ": " + outcome);
    }

    public static void main(String[] args) throws Exception {
        Shared.take(Shared.kept);
        for (String name : new String[] {"Calls", "Reads", "LoadsAfter", "Overrides"}) {
            attempt(name);
            attempt(name, "Token");
        }
        attempt("NeverLoads", "Late");
        attempt("Nestmate");
        attempt("Orphan");
    }
}
