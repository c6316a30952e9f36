// Everything that differs between two runs on HotSpot: races, identity hashes, unseeded numbers and the clock.
import java.util.*;

public class Unrepeatable {
    static int racy;

    public static void main(String[] args) throws InterruptedException {
        StringBuffer order = new StringBuffer();
        List<Thread> threads = new ArrayList<>();
        for (char name = 'a'; name < 'e'; name++) {
            char letter = name;
            threads.add(Thread.ofPlatform().start(() -> {
                for (int i = 0; i < 60_000; i++) {
                    racy = mix(racy, letter);
                    if (i % 10_000 == 0) order.append(letter);
                }
            }));
        }
        for (Thread thread : threads) thread.join();
        System.out.println(order + " " + racy);
        System.out.println(new Object() + " " + Set.of(1, 2, 3, 4, 5));
        System.out.println(new Random().nextLong() + " " + Math.random());
        Thread.sleep(1500);
        System.out.println(System.currentTimeMillis() + " " + System.nanoTime());
    }

    static int mix(int value, char letter) { return value * 31 + letter; }
}
