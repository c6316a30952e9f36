import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

/** What reflection says of classes and members, and how it refuses. */
public class Reflective {
    @Retention(RetentionPolicy.RUNTIME) @Repeatable(Tags.class) @Inherited
    @interface Tag {
        String value() default "é\u0000\ud83d\ude00"; long big() default 1L << 40; float part() default .5f; double exact() default -0.0;
        char letter() default 'x'; Class<?>[] types() default {int[].class, void.class}; Thread.State state() default Thread.State.NEW;
    }
    @Retention(RetentionPolicy.RUNTIME) @Inherited @interface Tags { Tag[] value(); }
    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface Checked { int value(); }

    sealed interface Shape permits Dot, Pair {}
    enum Dot implements Shape { PLAIN, ODD { } }
    record Pair<T extends Comparable<T>>(@Tag("first") T first, @Checked(1) List<? super T>... rest) implements Shape { Pair {} }
    @Tag("a") @Tag("b") static abstract class Base<K> extends @Checked(2) Object {
        protected volatile @Checked(3) Map<K, int[]> table;
        private static final int LIMIT = Integer.parseInt("3");
        Base() {}
        Base(int size) { throw new IllegalStateException("size " + size); }
        private Base(long size, String name) {}
        abstract <E extends Exception> @Checked(4) K find(@Tag int key, K other) throws E, java.io.IOException;
    }
    static class Derived extends Base<String> { @Override String find(int key, String other) { return other + key; } }
    class Inner { Inner(String name) {} }

    static double mix(byte b, short s, char c, int i, long l, float f, double d, boolean z) { return b + s + c + i + l + f + d; }

    static void show(String label, Callable<Object> action) {
        try {
            Object result = action.call();
            System.out.println(label + ": " + Arrays.deepToString(new Object[] {result}));
        } catch (Throwable e) {
            System.out.println(label + " throws " + e + (e.getCause() == null ? "" : " from " + e.getCause().getClass()));
        }
    }

    static List<String> sorted(Object[] items) { return Arrays.stream(items).map(Object::toString).sorted().toList(); }

    public static void main(String[] args) throws Exception {
        class Local {}
        Runnable lambda = () -> {};
        for (Class<?> c : List.of(Reflective.class, Shape.class, Dot.ODD.getClass(), Pair.class, Base.class, Inner.class,
                Local.class, new Object() {}.getClass(), Inner[][].class, int.class, void.class, Map.Entry.class)) {
            show(c.toGenericString(), () -> Arrays.asList(c.getSimpleName(), c.getCanonicalName(), c.getModifiers(), c.accessFlags(),
                c.getDeclaringClass(), c.getEnclosingClass(), c.getEnclosingMethod(), c.getNestHost(), c.isSealed(), c.isRecord(),
                Arrays.toString(c.getPermittedSubclasses()), c.getGenericSuperclass(), c.getDeclaredFields().length));
        }
        show("lambda", () -> List.of(lambda.getClass().isHidden(), lambda.getClass().isSynthetic(), lambda.getClass().getNestHost()));
        show("classes", () -> sorted(Reflective.class.getDeclaredClasses()));
        show("nest", () -> sorted(Local.class.getNestMembers()));
        show("fields", Base.class::getDeclaredFields);
        show("constructors", () -> sorted(Base.class.getDeclaredConstructors()));
        show("bridges", () -> sorted(Derived.class.getDeclaredMethods()));
        show("array methods", () -> sorted(int[].class.getMethods()));
        Method find = Base.class.getDeclaredMethod("find", int.class, Object.class);
        show("generic", find::toGenericString);
        show("parameters", () -> List.of(List.of(find.getParameters()), List.of(Pair.class.getDeclaredConstructors()[0].getParameters())));
        show("inherited", () -> Arrays.stream(Derived.class.getAnnotationsByType(Tag.class)).map(Tag::value).toList());
        Tag tag = (Tag) find.getParameterAnnotations()[0][0];
        show("defaults", () -> new Object[] {tag.value().chars().toArray(), tag.big(), tag.part(), tag.exact(), tag.letter(), tag.types(), tag.state()});
        show("type uses", () -> List.of(find.getAnnotatedReturnType(), Base.class.getAnnotatedSuperclass(), Base.class.getDeclaredField("table").getAnnotatedType()));
        for (RecordComponent part : Pair.class.getRecordComponents()) {
            show(part.getName(), () -> List.of(part.getAnnotatedType(), part.getAccessor(), part.getAnnotations().length));
        }

        Method mix = Arrays.stream(Reflective.class.getDeclaredMethods()).filter(m -> m.getName().equals("mix")).findAny().get();
        show("widening", () -> mix.invoke(null, (byte) 1, (byte) 2, 'a', 'b', 3, 4L, 5f, true));
        show("narrowing", () -> mix.invoke(null, 1, 2, 'a', 'b', 3, 4L, 5f, true));
        show("too few", () -> mix.invoke(null));
        show("dispatch", () -> find.invoke(new Derived(), 1, "key"));
        show("wrong receiver", () -> find.invoke("text", 1, "key"));
        show("abstract", () -> Base.class.getDeclaredConstructor().newInstance());
        show("thrown", () -> Integer.class.getMethod("parseInt", String.class).invoke(null, "x"));
        show("enum", () -> { var c = Dot.class.getDeclaredConstructors()[0]; c.setAccessible(true); return c.newInstance("X", 2); });
        show("static final", () -> { var f = Base.class.getDeclaredField("LIMIT"); f.setAccessible(true); f.set(null, 4); return 0; });
        show("record field", () -> { var f = Pair.class.getDeclaredField("first"); f.setAccessible(true); f.set(new Pair<>(1), 2); return 0; });
        show("private", () -> String.class.getDeclaredField("value").get(""));
        show("closed", () -> String.class.getDeclaredField("value").trySetAccessible());
        show("caller", () -> Class.class.getMethod("forName", String.class).invoke(null, "Reflective$Inner"));
        show("polymorphic", () -> java.lang.invoke.MethodHandle.class.getMethod("invokeExact", Object[].class)
            .invoke(java.lang.invoke.MethodHandles.zero(int.class), (Object) new Object[0]));

        short[] shorts = {-1, 2};
        show("get", () -> List.of(Array.get(shorts, 0), Array.getLong(shorts, 0), Array.getDouble(new char[] {'a'}, 0), Array.get(new boolean[1], 0)));
        show("set", () -> { Array.set(shorts, 0, (byte) 5); Array.setByte(shorts, 1, (byte) -6); return shorts; });
        show("get narrow", () -> Array.getByte(shorts, 0));
        show("set wide", () -> { Array.set(shorts, 0, 5); return 0; });
        show("set text", () -> { Array.set(shorts, 0, "5"); return 0; });
        show("set null", () -> { Array.set(shorts, 0, null); return 0; });
        show("set class", () -> { Array.set(new String[1], 0, 5); return 0; });
        show("set primitive", () -> { Array.setInt(new Integer[1], 0, 5); return 0; });
        show("get primitive", () -> Array.getInt(new Integer[] {1}, 0));
        show("index", () -> Array.get(shorts, 2));
        show("no array", () -> Array.getLength("text"));
        show("null array", () -> Array.getLength(null));
        show("new", () -> Array.newInstance(long[].class, 2, 1));
        show("negative", () -> Array.newInstance(int.class, 1, -2));
        show("void", () -> Array.newInstance(void.class, 1));
        show("no lengths", () -> Array.newInstance(int.class, new int[0]));
    }
}
