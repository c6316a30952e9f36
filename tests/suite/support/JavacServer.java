import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.spi.ToolProvider;

/** For each line of input, "SOURCE tab FOLDER", runs javac and answers with its errors, if any, and then a zero. */
public class JavacServer {
    public static void main(String[] args) {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        for (String line = IO.readln(); line != null; line = IO.readln()) {
            String[] paths = line.split("\t");
            StringWriter messages = new StringWriter();
            PrintWriter log = new PrintWriter(messages);
            int status = javac.run(log, log, "-g", "-proc:none", "-sourcepath", "java/api", "-implicit:none",
                    "-d", paths[1], paths[0]);
            System.out.print((status == 0 ? "" : messages) + "\0");
            System.out.flush();
        }
    }
}
