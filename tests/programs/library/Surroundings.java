// What a program can learn of its loaders, modules and resources, and the corners of the library that need data files.
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.text.NumberFormat;
import java.time.*;
import java.util.*;

public class Surroundings {
    static class Direct extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, ByteBuffer.allocateDirect(bytes.length).put(bytes).flip(), null);
        }
    }

    public static void main(String[] args) throws Exception {
        for (String name : List.of("[I", "[Ljava.lang.String;", "[LNope;", "java/lang/String", "int", "", "a..b", "[V")) {
            try {
                System.out.println(Class.forName(name));
            } catch (ClassNotFoundException missing) {
                System.out.println(missing);
            }
        }
        ClassLoader app = Surroundings.class.getClassLoader();
        System.out.println(app.getName() + " " + app.getParent().getName() + " " + String.class.getModule());
        System.out.println(String.class.getPackage() + " " + int[].class.getModule() + " " + List.of(int[].class.getInterfaces()));
        System.out.println(String.class.getResource("String.class") + " " + String.class.getResource("Nope.class"));
        System.out.println(String.class.getResourceAsStream("String.class").read());
        System.out.println(new Direct().define(app.getResourceAsStream("Surroundings.class").readAllBytes()));
        app.setClassAssertionStatus("Surroundings", true);
        System.out.println(Surroundings.class.desiredAssertionStatus() + " " + Direct.class.desiredAssertionStatus());

        System.out.println(Runtime.version().feature() + " " + Thread.currentThread().getThreadGroup().getParent().getName());
        System.out.println(ProcessHandle.current().isAlive() + " " + System.getenv("NO_SUCH_VARIABLE"));
        System.out.println(ZonedDateTime.of(2025, 3, 30, 2, 30, 0, 0, ZoneId.of("Europe/Paris")));
        System.out.println(NumberFormat.getCurrencyInstance(Locale.US).format(1234.5) + " " + Character.getName(0x20ac));
        System.out.println(HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(new byte[1])));
        System.out.println(UUID.randomUUID().version() + " " + Charset.forName("windows-1252").encode("\u20ac").get());
        System.out.println(URI.create("http://example.org/a/../b").normalize().toURL().getPath());
        System.out.println(java.util.random.RandomGeneratorFactory.of("L64X128MixRandom").create(1).nextInt());
    }
}
