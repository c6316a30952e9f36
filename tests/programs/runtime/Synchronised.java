import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** Shares data in each of the correct ways, so that no schedule may change what it prints. */
public class Synchronised {
    static final int THREADS = 3, TURNS = 300;
    static int byMethod, byBlock, byLock, bySemaphore, initialised, handedOver;
    static volatile boolean ready;

    static class Slow {
        static final int[] SQUARES = new int[500];
        static int total;

        static {
            initialised++;
            for (int i = 0; i < SQUARES.length; i++) total += SQUARES[i] = i * i;
        }
    }

    static class Mailbox {
        private Integer letter;

        synchronized void put(int value) throws InterruptedException {
            while (letter != null) wait();
            letter = value;
            notifyAll();
        }

        synchronized int take() throws InterruptedException {
            while (letter == null) wait();
            int value = letter;
            letter = null;
            notifyAll();
            return value;
        }
    }

    static synchronized void count() {
        byMethod++;
    }

    public static void main(String[] args) throws Exception {
        var monitor = new Object();
        var lock = new ReentrantLock();
        var permit = new Semaphore(1);
        var atomic = new AtomicInteger();
        var elements = new AtomicLongArray(2);
        var adder = new LongAdder();
        var map = new ConcurrentHashMap<Integer, Integer>();
        var queue = new ConcurrentLinkedQueue<Integer>();
        var list = Collections.synchronizedList(new ArrayList<Integer>());
        var buffer = new StringBuffer();
        var mailbox = new Mailbox();
        var barrier = new CyclicBarrier(THREADS);
        Callable<Integer> work = () -> {
            barrier.await();
            int seen = Slow.total;
            for (int i = 0; i < TURNS; i++) {
                count();
                synchronized (monitor) {
                    byBlock++;
                }
                lock.lock();
                byLock++;
                lock.unlock();
                permit.acquire();
                bySemaphore++;
                permit.release();
                atomic.incrementAndGet();
                elements.addAndGet(i & 1, 2);
                adder.increment();
                map.merge(i % 50, 1, Integer::sum);
                queue.add(i);
                list.add(i);
                buffer.append('x');
                mailbox.put(i);
            }
            while (!ready) Thread.onSpinWait();
            return seen + handedOver;
        };
        try (var pool = Executors.newFixedThreadPool(THREADS)) {
            var results = new ArrayList<Future<Integer>>();
            for (int i = 0; i < THREADS; i++) results.add(pool.submit(work));
            int letters = 0;
            for (int i = 0; i < THREADS * TURNS; i++) letters += mailbox.take();
            handedOver = letters;
            ready = true;
            for (var result : results) System.out.println(result.get());
        }
        int merged = map.values().stream().mapToInt(Integer::intValue).sum();
        System.out.println(List.of(initialised, byMethod, byBlock, byLock, bySemaphore, atomic, elements, adder));
        System.out.println(List.of(merged, queue.size(), list.size(), buffer.length()));
    }
}
