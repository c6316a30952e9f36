import java.lang.invoke.*;

// A constant method handle is inlined, and one in a variable is not.
public class Handles {
    static int twice(int x) { return 2 * x; }
    static final MethodHandle CONSTANT = find();
    static MethodHandle find() {
        try {
            return MethodHandles.lookup().findStatic(Handles.class, "twice", MethodType.methodType(int.class, int.class));
        } catch (ReflectiveOperationException e) { throw new AssertionError(e); }
    }
    static MethodHandle variable = CONSTANT;
    static int work(int i) throws Throwable { return (int) CONSTANT.invokeExact(i) + (int) variable.invokeExact(i); }

    public static void main(String[] args) throws Throwable {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
