import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.vmmagic.pragma.NoOptCompile;
import siphon.Vm;

public class DeoptUnderHandle {
    static boolean armed;

    static int times(int factor, int x) {
        if (armed) Vm.deoptimizeFrames();
        return factor * x;
    }

    @NoOptCompile
    static int sum(MethodHandle sixTimes, int x)
            throws Throwable {
        return 1000 + (int) sixTimes.invokeExact(x);
    }

    public static void main(String[] args) throws Throwable {
        MethodType type = MethodType.methodType(
            int.class, int.class, int.class);
        var times = MethodHandles.lookup().findStatic(
            DeoptUnderHandle.class, "times", type);
        MethodHandle sixTimes =
            MethodHandles.insertArguments(times, 0, 6);
        for (int i = 0; i < 100_000; i++) sum(sixTimes, i);
        armed = true;
        System.out.println(sum(sixTimes, 7));
    }
}
