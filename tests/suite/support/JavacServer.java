import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/**
 * Does what each line of input asks, and replies with some text and then a zero. The words are separated by tabs.
 *
 * <pre>
 * compile SOURCE FOLDER    javac's errors, if any
 * run FOLDER CLASS         what the class's main method prints, and then what it throws, if it does
 * </pre>
 */
public class JavacServer {
    public static void main(String[] args) throws Exception {
        PrintStream replies = System.out;
        for (String line = IO.readln(); line != null; line = IO.readln()) {
            String[] words = line.split("\t");
            replies.print((words[0].equals("run") ? run(words[1], words[2]) : compile(words[1], words[2])) + "\0");
            replies.flush();
        }
    }

    private static String compile(String source, String folder) {
        StringWriter messages = new StringWriter();
        PrintWriter log = new PrintWriter(messages);
        int status = ToolProvider.findFirst("javac").orElseThrow()
                .run(log, log, "-g", "-proc:none", "-sourcepath", "java/api", "-implicit:none", "-d", folder, source);
        return status == 0 ? "" : messages.toString();
    }

    private static String run(String folder, String name) throws Exception {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        System.setOut(new PrintStream(output));
        try (URLClassLoader loader = new URLClassLoader(new URL[] {Path.of(folder).toUri().toURL()})) {
            loader.loadClass(name).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause());
        }
        return output.toString();
    }
}
