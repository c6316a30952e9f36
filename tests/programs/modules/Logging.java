import java.io.ByteArrayInputStream;
import java.util.logging.*;

/** java.logging: its default configuration, one of the program's own, and System.Logger, which is built on it. */
public class Logging {
    public static void main(String[] args) throws Exception {
        Logger root = Logger.getLogger("");
        System.out.println(root.getLevel() + " " + root.getHandlers()[0].getClass().getName());
        String configuration = "shop.level=FINE\njava.util.logging.SimpleFormatter.format=%4$s %3$s [%2$s] %5$s%n\n";
        LogManager.getLogManager().readConfiguration(new ByteArrayInputStream(configuration.getBytes()));
        Handler handler = new StreamHandler(System.out, new SimpleFormatter());
        handler.setLevel(Level.ALL);
        Logger shop = Logger.getLogger("shop");
        shop.addHandler(handler);
        Logger till = Logger.getLogger("shop.till");
        till.log(Level.FINE, "{0} items cost {1}", new Object[] {3, 1234.5});
        till.finest("unseen");
        till.warning(() -> "the drawer is open");
        System.getLogger("shop.door").log(System.Logger.Level.DEBUG, "closed at {0}", 18);
        handler.flush();
        System.out.println(till.getParent().getName() + " " + Logger.class.getModule());
    }
}
