// Traces and StackWalker show the frames that HotSpot shows, and hide those that it hides.
import java.lang.StackWalker.Option;
import java.util.List;
import java.util.concurrent.CountDownLatch;

public class StackTraces {
    static class Custom extends RuntimeException {
        Custom() { super("custom"); }
    }

    static class Broken {
        static final int VALUE = Integer.parseInt("x");
    }

    static void show(Runnable action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            thrown.printStackTrace(System.out);
        }
    }

    static int depth(int left) {
        if (left > 0) return depth(left - 1);
        System.out.println(new Throwable().getStackTrace().length);
        return StackWalker.getInstance().walk(frames -> (int) frames.count());
    }

    static Class<?> caller() {
        return StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).getCallerClass();
    }

    public static void main(String[] args) throws Exception {
        show(() -> { throw new Custom(); });
        show(() -> List.of(1).forEach(i -> System.arraycopy(null, 0, null, 0, i)));
        show(() -> System.out.println(Broken.VALUE));
        show(() -> System.out.println(Broken.VALUE));
        System.out.println(depth(1500));
        System.out.println(caller());
        Runnable walk = () -> StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE).forEach(frame ->
                System.out.println(frame + " " + frame.getDescriptor() + " " + frame.getByteCodeIndex()));
        walk.run();
        StackWalker.getInstance(Option.DROP_METHOD_INFO).forEach(frame -> System.out.println(frame.getClassName()));

        CountDownLatch never = new CountDownLatch(1);
        Thread waiting = Thread.ofPlatform().daemon().start(() -> {
            try {
                never.await();
            } catch (InterruptedException unexpected) {
                throw new AssertionError(unexpected);
            }
        });
        while (waiting.getState() != Thread.State.WAITING) Thread.sleep(1);
        List.of(waiting.getStackTrace()).forEach(System.out::println);
        System.out.println(Thread.getAllStackTraces().get(waiting).length);
    }
}
