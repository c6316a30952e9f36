import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.*;
import java.util.function.IntSupplier;

/** Does what booting and the lessons do. The classes that it loads make up the boot pack. */
public class Basics {
    record Point(int x, double y) {}

    enum Colour {
        RED
    }

    static long sum(int a, long b, double c, Object d, float e) {
        return a + b;
    }

    public static void main(String[] args) throws Throwable {
        List<Point> points = new ArrayList<>(List.of(new Point(1, 2)));
        IntSupplier size = () -> points.size();
        String text = "" + size.getAsInt() + 1L + 2.5 + 'c' + true + Colour.RED + new HashSet<>(points);
        System.out.println(text + Arrays.toString(new int[] {1}));
        System.out.println("one " + args.length);
        try {
            Integer.parseInt(text);
        } catch (NumberFormatException expected) {
            expected.printStackTrace(System.out);
        }
        Thread thread = new Thread(() -> {});
        thread.start();
        thread.join();
        Thread.sleep(1);

        MethodType type = MethodType.methodType(long.class, int.class, long.class, double.class, Object.class, float.class);
        MethodHandle sum = MethodHandles.lookup().findStatic(Basics.class, "sum", type);
        long result = (long) MethodHandles.insertArguments(sum, 0, 1, 2L, 3.0, "d").invokeExact(5f);
        // A handle that is called this often gets a form of its own.
        for (int i = 0; i < 200; i++) {
            sum.invoke(1, 2, 3, 4, 5);
        }
        Basics.class.getConstructor().newInstance();
        Basics.class.getDeclaredMethod("sum", type.parameterArray()).invoke(null, 1, result, 3, 4, 5);
        try (InputStream own = Basics.class.getResourceAsStream("Basics.class")) {
            own.readAllBytes();
        }
        Runtime.getRuntime().halt(0);
    }
}
