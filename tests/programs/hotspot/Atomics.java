import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

// An AtomicInteger and a ReentrantLock.
public class Atomics {
    static final AtomicInteger COUNT = new AtomicInteger();
    static final ReentrantLock LOCK = new ReentrantLock();
    static int work(int i) { LOCK.lock(); try { return COUNT.incrementAndGet() + (COUNT.compareAndSet(i, i) ? 1 : 0); } finally { LOCK.unlock(); } }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
