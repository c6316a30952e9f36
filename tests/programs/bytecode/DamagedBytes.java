import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.invoke.MethodHandles;
import java.util.*;
import java.util.concurrent.Callable;

// Changes each byte of two classes in turn, defines and links the result, and prints the class of the error, if any.
public class DamagedBytes {
    static class Victim {
        static Object sum(int[] numbers, long start) {
            long total = start;
            try {
                for (int number : numbers) total += 1000 / number;
            } catch (ArithmeticException e) {
                return new StringBuilder(total > 0 ? "some" : "none");
            }
            return new Object() {};
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static String outcome(Callable<?> action) throws Exception {
        try {
            action.call();
            return "links";
        } catch (LinkageError e) {
            return e.getClass().getSimpleName();
        }
    }

    static byte[] illTyped(String name) {
        return ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS).build(ClassDesc.of(name), type ->
                type.withMethodBody("m", MethodTypeDesc.of(ConstantDescs.CD_Object), ClassFile.ACC_STATIC, code -> code.iconst_1().areturn()));
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> type : List.of(Victim.class, Victim.sum(new int[0], 0).getClass())) {
            byte[] sound = type.getResourceAsStream(type.getName() + ".class").readAllBytes();
            for (int at = 8; at < sound.length; at++) {
                // Without its `new`, both the code and the stack map are wrong, and a VM may report either.
                if (sound[at] == (byte) Opcode.NEW.bytecode()) continue;
                for (int value : new int[] {sound[at] + 1, sound[at] - 1}) {
                    byte[] bytes = sound.clone();
                    bytes[at] = (byte) value;
                    System.out.println(type + " " + at + " " + value + " " + outcome(() -> new Loader().define(bytes).getFields()));
                }
            }
        }
        System.out.println("lookup " + outcome(() -> MethodHandles.lookup().defineClass(illTyped("Plain"))));
        System.out.println("hidden " + outcome(() -> MethodHandles.lookup().defineHiddenClass(illTyped("Hidden"), false)));
    }
}
