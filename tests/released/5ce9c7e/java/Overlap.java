import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** A compiled method handle is deoptimised below an interpreted caller that has an operand on its stack. */
public class Overlap {
    static int same(int x) {
        if (x < 0) siphon.Vm.deoptimizeFrames();
        return x;
    }

    @org.vmmagic.pragma.NoOptCompile
    public static void main(String[] args) throws Throwable {
        MethodHandle same = MethodHandles.lookup().findStatic(Overlap.class, "same", MethodType.methodType(int.class, int.class));
        int last = 0;
        for (int x = 20_000; x >= -1; x--) last = 1000 + (int) same.invokeExact(x);
        System.out.println(last);
    }
}
