import java.io.File;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Path;
import java.util.*;

/** What libraries ask of their own jars. tests/suite/class_path.rs makes those. */
public class Entries {
    static String text(URL url) throws Exception {
        try (var in = url.openStream()) {
            return new String(in.readAllBytes()).trim();
        }
    }

    public static void main(String[] args) throws Exception {
        for (URL url : Collections.list(ClassLoader.getSystemResources("who.txt"))) {
            var connection = url.openConnection();
            Object date = connection instanceof JarURLConnection jar ? jar.getJarEntry().getTimeLocal() : new File(url.toURI()).lastModified();
            System.out.println(url.getProtocol() + " " + text(url) + " " + date);
        }
        for (Runnable plugin : ServiceLoader.load(Runnable.class)) {
            Class<?> type = plugin.getClass();
            Path source = Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
            System.out.println(plugin + " " + source.getFileName() + " " + type.getPackage().getImplementationVersion() + " " + type.getPackage().isSealed());
        }
    }
}
