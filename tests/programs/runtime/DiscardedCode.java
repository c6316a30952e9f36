import java.lang.invoke.*;
import java.lang.ref.WeakReference;

// Run with -Xmx64m. Each table is a constant of compiled code, until the call site is given the next one.
// A handle that was called much more often would get a class of its own, and Siphon unloads no classes.
public class DiscardedCode {
    static final MutableCallSite SITE = new MutableCallSite(MethodType.methodType(int.class));
    static final MethodHandle CALL = SITE.dynamicInvoker();

    static int size(byte[] table) { return table.length + table[0]; }

    static int call() throws Throwable { return (int) CALL.invokeExact(); }

    static long callInALoop(int times) throws Throwable {
        long sum = 0;
        for (int i = 0; i < times; i++) sum += (int) CALL.invokeExact();
        return sum;
    }

    static WeakReference<byte[]> use(MethodHandle size, int times) throws Throwable {
        byte[] table = new byte[8 << 20];
        SITE.setTarget(size.bindTo(table));
        long sum = callInALoop(times);
        for (int i = 0; i < times; i++) sum += call();
        if (sum != 2L * times * table.length) throw new AssertionError(sum);
        return new WeakReference<>(table);
    }

    public static void main(String[] args) throws Throwable {
        var type = MethodType.methodType(int.class, byte[].class);
        var size = MethodHandles.lookup().findStatic(DiscardedCode.class, "size", type);
        var first = use(size, 60);
        for (int version = 1; version < 16; version++) use(size, 60);
        System.gc();
        System.out.println("the first table has died: " + first.refersTo(null));
    }
}
