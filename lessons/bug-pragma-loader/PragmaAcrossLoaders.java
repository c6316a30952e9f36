import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.util.function.IntSupplier;
import org.vmmagic.pragma.NoInline;

public class PragmaAcrossLoaders {
    public static class Worker implements IntSupplier {
        @NoInline
        static int kept(int x) { return x + 1; }

        static int free(int x) { return x ^ 5; }

        public int getAsInt() {
            int sum = 0;
            for (int i = 0; i < 200_000; i++) {
                sum += kept(i) + free(i);
            }
            return sum;
        }
    }

    static class Plugin extends ClassLoader {
        Plugin(String name) {
            super(name, PragmaAcrossLoaders.class
                    .getClassLoader());
        }

        void defineOwnPragma() {
            String name = "org.vmmagic.pragma.NoInline";
            byte[] bytes = ClassFile.of().build(
                ClassDesc.of(name),
                type -> type
                    .withFlags(ClassFile.ACC_PUBLIC
                        | ClassFile.ACC_INTERFACE
                        | ClassFile.ACC_ABSTRACT
                        | ClassFile.ACC_ANNOTATION)
                    .withInterfaceSymbols(ClassDesc.of(
                        "java.lang.annotation.Annotation")));
            defineClass(name, bytes, 0, bytes.length);
        }

        IntSupplier worker()
            throws IOException, ReflectiveOperationException {
            String name = "PragmaAcrossLoaders$Worker";
            byte[] bytes = getParent()
                .getResourceAsStream(name + ".class")
                .readAllBytes();
            return (IntSupplier)
                defineClass(name, bytes, 0, bytes.length)
                    .getConstructor().newInstance();
        }
    }

    public static void main(String[] args) throws Exception {
        Plugin sharing = new Plugin("sharing");
        Plugin bundling = new Plugin("bundling");
        bundling.defineOwnPragma();
        for (IntSupplier worker : new IntSupplier[] {
            new Worker(), sharing.worker(), bundling.worker()
        }) {
            System.out.println(
                worker.getClass().getClassLoader().getName()
                    + " " + worker.getAsInt());
        }
    }
}
