import java.lang.reflect.InvocationTargetException;

/** Runs the static method `test` of each class that is named, and prints how that ended. */
public class Linker {
    public static void main(String[] names) {
        for (String name : names) {
            String outcome;
            try {
                var test = Class.forName(name).getDeclaredMethod("test");
                test.setAccessible(true);
                outcome = "gives " + test.invoke(null);
            } catch (InvocationTargetException e) {
                outcome = describe(e.getCause());
            } catch (Throwable e) {
                outcome = describe(e);
            }
            System.out.println(name + ": " + outcome);
        }
    }

    /** Siphon words its verifier's and its format checks' complaints in its own way. */
    static String describe(Throwable e) {
        if (e instanceof VerifyError || e instanceof ClassFormatError) return e.getClass().getName();
        return e.toString().replaceAll("@0x\\p{XDigit}+", "@HASH");
    }
}
