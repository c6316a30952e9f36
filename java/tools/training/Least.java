/** Does the least that a lesson does. The classes that it loads make up the boot pack, which a first visit waits for. */
public class Least {
    record Pair(int left, long right) {}

    /** Siphon's own boot needs these, and HotSpot's does not: it reads module descriptors, for one. */
    static final String[] BOOTING = {
        "java.io.DataInputStream",
        "java.lang.module.ModuleReader",
        "java.nio.charset.StandardCharsets",
        "java.util.concurrent.ConcurrentHashMap$ValueIterator",
        "java.util.concurrent.ConcurrentHashMap$ValuesView",
        "java.util.concurrent.TimeUnit",
        "java.util.function.IntSupplier",
        "jdk.internal.event.ThreadSleepEvent",
        "jdk.internal.loader.BuiltinClassLoader$2",
        "jdk.internal.module.Checks",
        "jdk.internal.module.Resources",
    };

    public static void main(String[] args) throws Exception {
        Pair pair = new Pair(args.length, 2);
        System.out.println("# " + pair.right() + ", " + pair.right() / 0.3);
        System.out.println(pair.left() + " " + args);
        for (String name : BOOTING) {
            Class.forName(name);
        }
        Class.forName("java.lang.module.ModuleDescriptor").getNestMembers();
        Class.forName("jdk.internal.module.ModuleInfo").getNestMembers();
    }
}
