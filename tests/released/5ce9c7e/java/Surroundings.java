import java.io.FileOutputStream;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;

/** Prints what the command line has set, and writes a jar and a class file for later commands. */
public class Surroundings {
    public static void main(String[] args) throws Exception {
        boolean asserts = false;
        assert asserts = true;
        System.out.println(String.join(" ", System.getProperty("colour"), String.valueOf(asserts),
                String.valueOf("é".length()), String.valueOf(Runtime.getRuntime().maxMemory() <= 32 << 20), args[0]));
        byte[] bytes = Surroundings.class.getResourceAsStream("Packed.class").readAllBytes();
        try (var jar = new JarOutputStream(new FileOutputStream("packed.jar")); var file = new FileOutputStream("Packed.class")) {
            jar.putNextEntry(new ZipEntry("Packed.class"));
            jar.write(bytes);
            file.write(bytes);
        }
    }
}

class Packed {
    public static void main(String[] args) { System.out.println("packed"); }
}
