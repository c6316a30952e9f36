package sun.launcher;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.StringConcatFactory;
import java.util.function.IntSupplier;

/**
 * Links a lambda and a string concatenation. The first of each loads a hundred classes and more, which is better done
 * once, before the boot is saved, than in every run.
 */
final class WarmUp {
    private WarmUp() {}

    static void run() {
        int captured = Runtime.getRuntime().availableProcessors();
        IntSupplier capturing = () -> captured;
        Runnable plain = () -> {};
        plain.run();
        try {
            // java.base is compiled without indy concatenation, so this asks for what javac would have emitted.
            MethodType type = MethodType.methodType(String.class, String.class, int.class);
            String joined = (String) StringConcatFactory.makeConcatWithConstants(
                            MethodHandles.lookup(), "concat", type, "\1 \1")
                    .getTarget()
                    .invokeExact("", capturing.getAsInt());
        } catch (Throwable failure) {
            throw new InternalError(failure);
        }
    }
}
