package siphon;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * The program of a policy's VM. Sites arrive on standard input. Each answer goes to standard output in one write:
 * {@code +} to inline, {@code -} to keep the call or {@code !} for an exception, and then a text.
 */
final class PolicyDriver {
    private PolicyDriver() {}

    static void main(String[] arguments) throws IOException {
        var sites = new DataInputStream(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
        var answers = new FileOutputStream(FileDescriptor.out);
        System.setIn(InputStream.nullInputStream());
        System.setOut(System.err);
        try {
            Constructor<?> constructor = ClassLoader.getSystemClassLoader().loadClass(arguments[0]).getDeclaredConstructor();
            constructor.setAccessible(true);
            var policy = (InlinePolicy) constructor.newInstance();
            while (true) {
                InlinePolicy.Decision decision = policy.decide(read(sites));
                if (decision == null) {
                    answer(answers, "!", "decide returned null");
                    return;
                }
                answer(answers, decision.inline() ? "+" : "-", decision.reason());
            }
        } catch (NoSuchMethodException missing) {
            answer(answers, "!", "it needs a constructor without parameters");
        } catch (Throwable thrown) {
            answer(answers, "!", describe(thrown instanceof InvocationTargetException ? thrown.getCause() : thrown));
        }
    }

    private static InlinePolicy.Site read(DataInputStream in) throws IOException {
        return new InlinePolicy.Site(text(in), text(in), in.readInt(), in.readInt(), in.readInt(), in.readInt(),
                in.readInt(), in.readInt(), in.readInt(), in.readDouble(), in.readBoolean(), in.readInt());
    }

    private static String text(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
    }

    private static void answer(FileOutputStream answers, String mark, String text) throws IOException {
        answers.write(mark.concat(text).getBytes(StandardCharsets.UTF_8));
    }

    /** The exception, with those of its frames that are the student's. */
    private static String describe(Throwable thrown) {
        var text = new StringBuilder("it threw ").append(thrown);
        Arrays.stream(thrown.getStackTrace())
                .filter(frame -> frame.getModuleName() == null && !frame.getClassName().startsWith("siphon."))
                .limit(8)
                .forEach(frame -> text.append("\n\tat ").append(frame));
        return text.toString();
    }
}
