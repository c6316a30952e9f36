import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Monitors, a ReentrantLock and an atomic, first on one thread and then on two. */
public final class Locks implements Harness.Workload {
    static final class Account {
        private long balance;

        synchronized void add(long amount) {
            balance += amount;
        }

        synchronized void moveTo(Account other, long amount) {
            add(-amount);
            other.add(amount);
        }
    }

    final ReentrantLock lock = new ReentrantLock();
    final AtomicLong moves = new AtomicLong();
    long guarded;

    void work(Account from, Account to, int turns) {
        for (int i = 0; i < turns; i++) {
            from.moveTo(to, i & 7);
            moves.incrementAndGet();
            lock.lock();
            try {
                guarded += i;
            } finally {
                lock.unlock();
            }
        }
    }

    public long round() throws InterruptedException {
        Account from = new Account();
        Account to = new Account();
        moves.set(0);
        guarded = 0;
        work(from, to, 50_000);
        Thread helper = new Thread(() -> work(from, to, 5_000));
        helper.start();
        work(from, to, 5_000);
        helper.join();
        return to.balance + moves.get() + guarded;
    }
}
