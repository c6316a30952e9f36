// Classes that changed after their users were compiled. The loader renames constants to make each mismatch.
import java.nio.charset.StandardCharsets;

public class Relinking {
    public interface Shape { default int sides() { return 1; } }
    public interface Thing { default int sidez() { return 2; } }
    public static class Both implements Shape, Thing {}
    public interface Kit { int parts(); }
    public static class Box implements Kit { public int parts() { return 3; } }
    public static class Open { public int count; public static int total; public final int shut() { return 4; } }
    public static final class Shut {}
    public static class Hen extends Egg {}
    public static class Egg extends Hem {}
    public static class Hem {}
    public static class Child extends Open { public int shux() { return 5; } }

    public static class Conflict implements Runnable { public void run() { Shape shape = new Both(); shape.sides(); } }
    public static class Abstract implements Runnable { public void run() { Kit kit = new Box(); kit.parts(); } }
    public static class Field implements Runnable { public void run() { new Open().count++; } }
    public static class Method implements Runnable { public void run() { new Open().shut(); } }
    public static class Extends implements Runnable { public void run() { new Child(); } }
    public static class Cycle implements Runnable { public void run() { new Hen(); } }

    static void run(String user, String changed, String from, String to) throws Exception {
        ClassLoader loader = new ClassLoader("changed", null) {
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                try (var in = Relinking.class.getResourceAsStream(name + ".class")) {
                    if (in == null) throw new ClassNotFoundException(name);
                    String text = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
                    if (name.endsWith("$" + changed)) text = text.replace(from, to);
                    return defineClass(name, text.getBytes(StandardCharsets.ISO_8859_1), 0, text.length());
                } catch (java.io.IOException problem) {
                    throw new ClassNotFoundException(name, problem);
                }
            }
        };
        Runnable task = (Runnable) loader.loadClass("Relinking$" + user).getConstructor().newInstance();
        try {
            task.run();
            System.out.println("linked");
        } catch (LinkageError error) {
            // HotSpot has more than one wording for conflicting defaults.
            System.out.println(user.equals("Conflict") ? error instanceof IncompatibleClassChangeError : error);
        }
    }

    public static void main(String[] args) throws Exception {
        run("Conflict", "Thing", "sidez", "sides");
        run("Abstract", "Box", "parts", "partz");
        run("Field", "Open", "count", "counx");
        run("Field", "Field", "count", "total");
        run("Method", "Open", "shut", "shux");
        run("Method", "Method", "$Open", "$Gone");
        run("Extends", "Child", "shux", "shut");
        run("Extends", "Child", "$Open", "$Shut");
        run("Extends", "Child", "$Child", "$Chilx");
        run("Cycle", "Egg", "$Hem", "$Hen");
        run("Extends", "Nothing", "", "");
    }
}
