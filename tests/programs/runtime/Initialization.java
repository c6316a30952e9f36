// Initialisers that look at their subclasses, fail under them, or run while other threads wait.
import java.util.concurrent.CountDownLatch;

public class Initialization {
    static int say(String text) { System.out.println(text); return 1; }

    static class Parent { static { say("Parent sees " + Child.value); } }
    interface Plain { int MARK = say("Plain"); }
    interface Upper { int MARK = say("Upper"); default void upper() {} }
    interface Lower extends Upper, Plain { int MARK = say("Lower"); default void lower() {} }
    static class Middle extends Parent {}
    static class Child extends Middle implements Lower { static int value = 6 + say("Child"); }

    static class Broken { static { if (true) throw new IllegalStateException("broken"); } }
    static class Heir extends Broken { static int value = say("never"); }
    static class Cousin extends Broken { static int value = say("never"); }

    static final CountDownLatch started = new CountDownLatch(1);
    static class Slow {
        static int value;
        static {
            started.countDown();
            try { Thread.sleep(50); } catch (InterruptedException unexpected) { throw new AssertionError(); }
            value = say("Slow") + 41;
        }
    }
    static class Later extends Slow { static int twice = 2 * value; }

    static void attempt(Runnable use) {
        try {
            use.run();
        } catch (LinkageError error) {
            say(error + " <- " + error.getCause());
        }
    }

    public static void main(String[] args) throws Exception {
        say("main sees " + Child.value);
        attempt(() -> say("" + Heir.value));
        attempt(() -> new Broken());
        attempt(() -> say("" + Cousin.value));
        attempt(() -> say("" + Cousin.value));
        attempt(() -> say("" + Heir.value));
        Thread first = new Thread(() -> new Slow());
        first.start();
        started.await();
        say("main sees " + Later.twice);
    }
}
