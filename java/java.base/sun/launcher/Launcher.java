package sun.launcher;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import jdk.internal.misc.MethodFinder;
import jdk.internal.misc.Unsafe;
import jdk.internal.misc.VM;
import jdk.internal.util.StaticProperty;
import jdk.internal.vm.annotation.Hidden;

/**
 * The Java half of starting a program. One boot serves every run, so what {@code java} would have set before booting
 * is set here afterwards. The VM itself calls {@code main}, which leaves no frame of this class beneath it.
 */
final class Launcher {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private Launcher() {}

    /** Verifies a class, and those above it. */
    @Hidden
    static native void link(Class<?> type);

    /** Initialises a class. The VM can call this before any class has been initialised, this one included. */
    @Hidden
    static native void initialize(Class<?> type);

    /** Makes an object with its constructor without parameters. */
    @Hidden
    private static native Object construct(Class<?> type);

    /** Ends the run with the name of the module, if this was thrown for want of one that Siphon does not have. */
    private static native void stopIfModuleIsMissing(Throwable thrown);

    /** The last step of booting: sets up, once for all runs, the machinery that nearly every program starts. */
    static void warmUp() throws ReflectiveOperationException {
        ClassLoader.getSystemClassLoader().getResource("Launcher.class");
        MethodFinder.findMainMethod(Launcher.class);
        setCachedProperty("user.dir", StaticProperty.userDir());
        WarmUp.run();
    }

    /** Collects, and lets the library's own threads finish what that and the boot have given them to do. */
    static void tidy() throws InterruptedException {
        System.gc();
        Thread.sleep(1);
        System.gc();
    }

    /** Applies a run's settings. {@code properties} holds names and values in turn. */
    static void configure(String[] properties) throws ReflectiveOperationException {
        for (int i = 0; i < properties.length; i += 2) {
            System.setProperty(properties[i], properties[i + 1]);
            setCachedProperty(properties[i], properties[i + 1]);
        }
    }

    /** Updates the copies that the library took of a property while it booted. */
    private static void setCachedProperty(String name, String value) throws ReflectiveOperationException {
        switch (name) {
            case "user.dir" -> {
                setStatic(StaticProperty.class, "USER_DIR", value);
                Object files = getStatic(File.class, "FS");
                UNSAFE.putReference(files, UNSAFE.objectFieldOffset(files.getClass(), "userDir"), value);
            }
            case "user.home" -> setStatic(StaticProperty.class, "USER_HOME", value);
            case "user.name" -> setStatic(StaticProperty.class, "USER_NAME", value);
            case "java.io.tmpdir" -> setStatic(StaticProperty.class, "JAVA_IO_TMPDIR", value);
            case "line.separator" -> setStatic(System.class, "lineSeparator", value);
            case "sun.misc.unsafe.memory.access" -> savedProperties().put(name, value);
            default -> {
                if (LocaleProperties.includes(name)) {
                    LocaleProperties.apply();
                }
            }
        }
    }

    @SuppressWarnings("unchecked")
    private static Map<String, String> savedProperties() throws NoSuchFieldException {
        return (Map<String, String>) getStatic(VM.class, "savedProps");
    }

    private static Object getStatic(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        return UNSAFE.getReference(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field));
    }

    static void setStatic(Class<?> owner, String name, Object value) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        UNSAFE.putReference(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field), value);
    }

    /**
     * Loads and initialises the main class and finds its main method, by the rules of {@code java}. The answer is the
     * class that declares the method, its descriptor, and its receiver or null. What is wrong is printed, and ends the
     * run with status 1.
     */
    @Hidden
    static Object[] findMain(String name) {
        Class<?> main;
        Method method;
        try {
            main = Class.forName(name.replace('/', '.'), false, ClassLoader.getSystemClassLoader());
        } catch (ClassNotFoundException | NoClassDefFoundError missing) {
            stopIfModuleIsMissing(missing);
            throw abort("Could not find or load main class " + name + "\nCaused by: " + missing);
        } catch (LinkageError broken) {
            throw abort("LinkageError occurred while loading main class " + name + "\n\t" + broken);
        }
        try {
            method = MethodFinder.findMainMethod(main);
        } catch (LinkageError broken) {
            stopIfModuleIsMissing(broken);
            throw abort("Unable to initialize main class " + name + "\nCaused by: " + broken);
        }
        if (method == null) {
            throw abort(name + " has no main method: give it `public static void main(String[] args)` or `void main()`");
        }
        if (!Modifier.isStatic(method.getModifiers()) && !canInstantiate(main)) {
            throw abort("the main method of " + name + " is not static, so the class needs a constructor without"
                    + " parameters that is not private, and must not be abstract");
        }
        String descriptor = method.getParameterCount() == 0 ? "()V" : "([Ljava/lang/String;)V";
        initialize(main);
        Object receiver = Modifier.isStatic(method.getModifiers()) ? null : construct(main);
        return new Object[] {method.getDeclaringClass(), descriptor, receiver};
    }

    private static boolean canInstantiate(Class<?> main) {
        try {
            return !Modifier.isAbstract(main.getModifiers())
                    && !Modifier.isPrivate(main.getDeclaredConstructor().getModifiers());
        } catch (NoSuchMethodException none) {
            return false;
        }
    }

    /** The program's handler has failed, and {@code System.err} may be the cause, so this goes around it. */
    static void reportHandlerFailure(Throwable thrown) throws IOException {
        String report = "\nException: " + thrown.getClass().getName() + " thrown from the UncaughtExceptionHandler in thread \""
                + Thread.currentThread().getName() + "\"\n";
        new FileOutputStream(FileDescriptor.err).write(report.getBytes());
    }

    /** Ctrl-C, or another signal that asks the process to end. The hooks may wait, so they get a thread of their own. */
    static void exitOnSignal(int status) {
        new Thread("Signal handler") {
            @Override
            public void run() {
                System.exit(status);
            }
        }.start();
    }

    private static Error abort(String message) {
        System.err.println("Error: " + message);
        System.exit(1);
        return new AssertionError("exit does not return");
    }
}
