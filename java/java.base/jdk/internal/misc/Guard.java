package jdk.internal.misc;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.Writer;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.Set;
import jdk.internal.vm.annotation.ForceInline;

/**
 * What a program may do with {@code sun.misc.Unsafe} and {@code sun.reflect.ReflectionFactory}, whose methods call
 * this class first. The VM relies on what the library's constructors and private fields hold, as in a method handle, a
 * lookup or a stack trace. So a program has a free hand with its own classes, and with few of the library's.
 */
public final class Guard {
    /** The VM has no interest in the public classes of these packages, and no privilege comes with their objects. */
    private static final Set<String> PLAIN_PACKAGES = Set.of(
            "java.math", "java.sql", "java.text", "java.time", "java.util", "java.util.concurrent",
            "java.util.concurrent.atomic", "java.util.concurrent.locks");

    private static final Set<Class<?>> PLAIN_SUPERCLASSES = Set.of(
            Object.class, Enum.class, Number.class, Record.class, InputStream.class, OutputStream.class, Reader.class, Writer.class);

    private Guard() {}

    /** Before a write, or the read of a reference. {@code type} is the first letter of the value's descriptor. */
    @ForceInline
    public static void checkAccess(Object base, long offset, char type) {
        // Memory outside the heap holds nothing of the VM's.
        if (base != null) {
            checkFields(base, offset, type);
        }
    }

    private static native void checkFields(Object base, long offset, char type);

    /** Before an object is made without its constructor, or the private methods that serialise it are handed out. */
    public static void checkClass(Class<?> type) {
        // The caller refuses these by itself.
        if (type.isInterface() || type.isArray() || type.isPrimitive()) {
            return;
        }
        for (Class<?> part = type; part != null; part = part.getSuperclass()) {
            if (isLibrarys(part) && !isPlain(part)) {
                throw new UnsupportedOperationException("Siphon does not let a program bypass the constructors of " + part.getName());
            }
        }
    }

    /** Before a constructor is made accessible, to run on an object of {@code type}. */
    public static void checkConstructor(Class<?> type, Constructor<?> constructor) {
        checkClass(type);
        if (isLibrarys(constructor.getDeclaringClass()) && (constructor.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) == 0) {
            throw new UnsupportedOperationException("Siphon does not let a program call " + constructor);
        }
    }

    private static boolean isLibrarys(Class<?> type) {
        return type.getClassLoader() == null;
    }

    private static boolean isPlain(Class<?> type) {
        return PLAIN_SUPERCLASSES.contains(type)
                || Throwable.class.isAssignableFrom(type)
                || (Modifier.isPublic(type.getModifiers()) && PLAIN_PACKAGES.contains(type.getPackageName()));
    }
}
