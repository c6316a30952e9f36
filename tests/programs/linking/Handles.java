import static java.lang.invoke.MethodType.methodType;

import java.io.*;
import java.lang.invoke.*;
import java.util.*;
import java.util.function.*;

/** Every kind of direct handle, the ways in which a lookup fails, call sites and variable handles. */
public class Handles {
    interface Greeter {
        default String greet() { return secret() + " default"; }
        private String secret() { return "private"; }
        static String helper() { return "static"; }
        String name();
    }
    static abstract class Partial implements Greeter { @Override public String toString() { return "partial"; } }
    static class Whole extends Partial {
        static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
        volatile long count; final int fixed = Integer.parseInt("1"); static char letter; byte small;
        public String name() { return "whole"; }
        @Override public String toString() { return "overridden"; }
    }
    static class Late { static { System.out.println("initialised"); } static int value = 7; static int get() { return value; } }
    interface Action { Object run() throws Throwable; }

    static void show(String label, Action action) {
        try {
            System.out.println(label + ": " + action.run());
        } catch (Throwable e) {
            System.out.println(label + " throws " + e.toString().replaceAll("@\\p{XDigit}+", "") + (e.getCause() == null ? "" : " from " + e.getCause().getClass()));
        }
    }

    public static void main(String[] args) throws Throwable {
        var lookup = MethodHandles.lookup();
        var text = methodType(String.class);
        var whole = new Whole();
        for (var handle : List.of(lookup.findVirtual(Greeter.class, "greet", text), lookup.findVirtual(Partial.class, "greet", text),
                lookup.findVirtual(Partial.class, "name", text), lookup.findVirtual(Greeter.class, "toString", text),
                lookup.findVirtual(Greeter.class, "secret", text), lookup.unreflect(Greeter.class.getMethod("name")),
                Whole.LOOKUP.findSpecial(Partial.class, "toString", text, Whole.class),
                lookup.findGetter(Whole.class, "fixed", int.class))) {
            show(handle.toString(), () -> handle.invoke(whole));
            show("  is", () -> lookup.revealDirect(handle));
            show("  on null", () -> handle.invoke(null));
        }
        show("interface static", () -> lookup.findStatic(Greeter.class, "helper", text).invoke());
        show("constructor", () -> lookup.findConstructor(StringBuilder.class, methodType(void.class, String.class)).invoke("made"));
        show("clone", () -> ((int[]) lookup.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[3])).length);
        show("varargs", () -> lookup.findStatic(List.class, "of", methodType(List.class, Object[].class)).invoke(1, 2L, 'c'));
        show("caller", () -> lookup.findStatic(Class.class, "forName", methodType(Class.class, String.class)).invoke("Handles"));
        var late = lookup.findStatic(Late.class, "get", methodType(int.class));
        show("late", () -> (int) late.invokeExact());
        show("inexact", () -> (long) late.invokeExact());
        show("handle of invoke", () -> lookup.findVirtual(MethodHandle.class, "invoke", methodType(long.class)).invoke(late));

        show("no method", () -> lookup.findVirtual(String.class, "absent", text));
        show("no field", () -> lookup.findGetter(Whole.class, "count", int.class));
        show("no constructor", () -> lookup.findConstructor(Whole.class, methodType(void.class, int.class)));
        show("not static", () -> lookup.findStatic(String.class, "trim", text));
        show("not virtual", () -> lookup.findVirtual(String.class, "valueOf", methodType(String.class, int.class)));
        show("field not static", () -> lookup.findStaticGetter(Whole.class, "count", long.class));
        show("private", () -> lookup.findGetter(String.class, "value", byte[].class));
        show("public lookup", () -> MethodHandles.publicLookup().findVirtual(Whole.class, "name", text));
        show("final", () -> lookup.findSetter(Whole.class, "fixed", int.class));
        show("abstract special", () -> Whole.LOOKUP.findSpecial(Partial.class, "name", text, Whole.class));
        show("abstract class", () -> lookup.findConstructor(Partial.class, methodType(void.class)).invoke());
        show("basic", () -> lookup.findVirtual(MethodHandle.class, "invokeBasic", text));

        VarHandle count = lookup.findVarHandle(Whole.class, "count", long.class), small = lookup.findVarHandle(Whole.class, "small", byte.class);
        VarHandle letter = lookup.findStaticVarHandle(Whole.class, "letter", char.class);
        show("atomics", () -> List.of(count.compareAndSet(whole, 0, 5), count.getAndAdd(whole, 2), count.getVolatile(whole)));
        show("bytes", () -> List.of(small.getAndBitwiseOr(whole, (byte) 0x81), small.compareAndExchange(whole, (byte) 0x81, (byte) 1)));
        show("statics", () -> { letter.setRelease('k'); return letter.getAndSet('m') + "" + Whole.letter; });
        show("view", () -> MethodHandles.byteArrayViewVarHandle(int[].class, java.nio.ByteOrder.BIG_ENDIAN).get(new byte[] {0, 0, 0, 1, 2}, 1));
        show("element", () -> MethodHandles.arrayElementVarHandle(String[].class).get(new String[1], 1));
        show("read only", () -> { lookup.findVarHandle(Whole.class, "fixed", int.class).set(whole, 2); return 0; });
        show("wrong arity", () -> count.get());
        show("as handle", () -> count.toMethodHandle(VarHandle.AccessMode.GET).invoke(whole));

        var site = new MutableCallSite(MethodHandles.constant(int.class, 1));
        var through = site.dynamicInvoker();
        var point = new SwitchPoint();
        var guarded = point.guardWithTest(through, MethodHandles.constant(int.class, 1000));
        long sum = 0;
        for (int i = 0; i < 30_000; i++) {
            if (i == 20_000) site.setTarget(MethodHandles.constant(int.class, 10));
            if (i == 29_000) SwitchPoint.invalidateAll(new SwitchPoint[] {point});
            sum += (int) guarded.invokeExact();
        }
        System.out.println("retargeted: " + sum);
        show("proxy", () -> MethodHandleProxies.asInterfaceInstance(IntSupplier.class, late).getAsInt());
        show("serialized lambda", () -> {
            var bytes = new ByteArrayOutputStream();
            long captured = 40;
            new ObjectOutputStream(bytes).writeObject((LongSupplier & Serializable) () -> captured + 2);
            return ((LongSupplier) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject()).getAsLong();
        });
    }
}
