import java.util.LinkedHashMap;
import java.util.Map;

/** The VM makes the exceptions of compiled code itself. They must be like those that a constructor has made. */
public class FailingChecks {
    static int[] missing;
    static Object[] strings = new String[1];

    static int fail(int kind, int zero, Object number) {
        switch (kind) {
            case 0: return missing.length;
            case 1: return kind / zero;
            case 2: return (new int[2])[zero - 1];
            case 3: return new int[zero - 4].length;
            case 4: return ((String) number).length();
            case 5: strings[0] = number; return 0;
            default: return (new int[] {1, 2, 3})[kind];
        }
    }

    static RuntimeException caught(int kind) {
        try {
            fail(kind, 0, kind);
            return null;
        } catch (RuntimeException exception) {
            return exception;
        }
    }

    static String describe(RuntimeException exception) {
        StackTraceElement[] trace = exception.getStackTrace();
        String before = exception.getCause() + " " + exception.getSuppressed().length;
        exception.initCause(new Error("cause"));
        exception.addSuppressed(new Error("suppressed"));
        // The message of a null pointer must outlast the trace that it is worked out from.
        exception.fillInStackTrace();
        return exception + " at " + trace[0] + " " + trace[1] + " " + trace.length + ", " + before + ", "
                + exception.getCause() + " " + exception.getSuppressed().length + " " + exception.getStackTrace()[0];
    }

    public static void main(String[] args) {
        Map<String, Integer> seen = new LinkedHashMap<>();
        for (int turn = 0; turn < 21_000; turn++) {
            RuntimeException exception = caught(turn % 7);
            if (turn % 100 == 0) seen.merge(describe(exception), 1, Integer::sum);
        }
        seen.forEach((text, times) -> System.out.println(times + " x " + text));
    }
}
