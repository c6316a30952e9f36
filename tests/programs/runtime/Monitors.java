// Deep, hashed and contended locks, waits that end in each possible way, and the states that threads report.
import java.util.concurrent.locks.LockSupport;

public class Monitors {
    static int counter;

    static void nest(Object lock, int depth) throws InterruptedException {
        synchronized (lock) {
            if (depth > 0) nest(lock, depth - 1); else lock.wait(1);
        }
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
        System.out.println(state);
    }

    public static void main(String[] args) throws Exception {
        Object lock = new Object();
        nest(lock, 200);
        int hash;
        synchronized (lock) {
            hash = lock.hashCode();
            System.gc();
        }
        System.out.println((hash == lock.hashCode()) + " " + Thread.holdsLock(lock));
        try { lock.notify(); } catch (IllegalMonitorStateException refused) { System.out.println(refused); }

        Thread[] adders = new Thread[4];
        for (int i = 0; i < adders.length; i++) {
            adders[i] = Thread.ofPlatform().start(() -> {
                for (int n = 0; n < 500; n++) {
                    synchronized (lock) {
                        int seen = counter;
                        if (n % 7 == 0) Thread.yield();
                        counter = seen + 1;
                    }
                }
            });
        }
        for (Thread adder : adders) adder.join();
        System.out.println(counter);

        Thread waiter = new Thread(() -> {
            synchronized (lock) {
                try { lock.wait(); } catch (InterruptedException woken) { System.out.println(Thread.holdsLock(lock)); }
            }
            try { Thread.sleep(1_000_000); } catch (InterruptedException woken) { System.out.println(woken); }
            while (counter != 0) LockSupport.park();
        });
        synchronized (lock) {
            waiter.start();
            await(waiter, Thread.State.BLOCKED);
        }
        await(waiter, Thread.State.WAITING);
        waiter.interrupt();
        await(waiter, Thread.State.TIMED_WAITING);
        waiter.interrupt();
        await(waiter, Thread.State.WAITING);
        synchronized (waiter) {
            counter = 0;
            LockSupport.unpark(waiter);
            while (waiter.isAlive()) waiter.wait();
        }
        System.out.println(waiter.getState());
    }
}
