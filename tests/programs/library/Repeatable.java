// Prints everything that would differ from one run to the next on another JVM.
import java.time.Instant;
import java.util.*;
import java.util.concurrent.ConcurrentLinkedQueue;

public class Repeatable {
    static int racing;

    public static void main(String[] args) throws Exception {
        Queue<Integer> order = new ConcurrentLinkedQueue<>();
        List<Thread> threads = new ArrayList<>();
        for (int id = 0; id < 3; id++) {
            int name = id;
            threads.add(Thread.ofPlatform().start(() -> {
                for (int i = 0; i < 200_000; i++) {
                    racing = racing * 31 + new int[name + 1].length;
                    if (i % 25_000 == 0) order.add(name);
                }
            }));
        }
        for (Thread thread : threads) thread.join();
        System.out.println(order + " " + racing);

        System.out.println(new Object() + " " + Set.of("a", "b", "c", "d", "e"));
        System.out.println(new Random().nextLong() + " " + Math.random());
        Thread.sleep(20);
        System.out.println(System.nanoTime() + " " + Instant.now());
        double zero = racing - racing;
        System.out.println(Long.toHexString(Double.doubleToRawLongBits(zero / zero)));
        System.out.println(Runtime.getRuntime().freeMemory());
    }
}
