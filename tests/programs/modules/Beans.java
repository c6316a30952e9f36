import java.lang.management.*;
import java.util.*;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.ObjectName;

/** The beans of java.management, as far as every JVM must agree on them. */
public class Beans {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final Object FORK = new Object();
    static final ReentrantLock KNIFE = new ReentrantLock();
    static Object kept;

    public static void main(String[] args) throws Exception {
        runtime();
        memory();
        threads();
        var server = ManagementFactory.getPlatformMBeanServer();
        System.out.println(server.getAttribute(new ObjectName("java.lang:type=Runtime"), "SpecVersion"));
    }

    static void runtime() throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        long before = runtime.getUptime();
        Thread.sleep(50);
        long age = System.currentTimeMillis() - runtime.getStartTime();
        System.out.println("runtime " + (runtime.getUptime() - before >= 50) + " " + (age >= 50 && age < 600_000)
                + " " + runtime.getName().startsWith(runtime.getPid() + "@")
                + " " + (ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 400));
    }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(it -> it.getCollectionCount()).sum();
    }

    static void memory() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        kept = new byte[8 << 20];
        long full = memory.getHeapMemoryUsage().getUsed();
        long before = collections();
        kept = null;
        memory.gc();
        long peaks = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            peaks += pool.getType() == MemoryType.HEAP ? pool.getPeakUsage().getUsed() : 0;
        }
        System.out.println("memory " + (full - memory.getHeapMemoryUsage().getUsed() > 7 << 20) + " " + (collections() > before)
                + " " + (peaks >= 8 << 20) + " " + (memory.getNonHeapMemoryUsage().getUsed() > 0));
    }

    static void forkFirst() {
        synchronized (FORK) {
            while (!KNIFE.isLocked()) {
                Thread.yield();
            }
            KNIFE.lock();
        }
    }

    static void knifeFirst() {
        KNIFE.lock();
        while (!KNIFE.hasQueuedThreads()) {
            Thread.yield();
        }
        synchronized (FORK) {
            KNIFE.unlock();
        }
    }

    static void threads() throws Exception {
        THREADS.setThreadContentionMonitoringEnabled(true);
        long started = THREADS.getTotalStartedThreadCount();
        long time = THREADS.getCurrentThreadCpuTime();
        System.out.println("no deadlock " + THREADS.findDeadlockedThreads());
        Thread left = Thread.ofPlatform().daemon().name("left").start(Beans::forkFirst);
        while (THREADS.getThreadInfo(new long[] {left.threadId()}, true, false)[0].getLockedMonitors().length == 0) {
            Thread.sleep(1);
        }
        Thread right = Thread.ofPlatform().daemon().name("right").start(Beans::knifeFirst);
        while (THREADS.findDeadlockedThreads() == null) {
            Thread.sleep(1);
        }
        Thread.sleep(30);
        long[] stuck = THREADS.findDeadlockedThreads();
        Arrays.sort(stuck);
        for (ThreadInfo info : THREADS.getThreadInfo(stuck, true, true)) {
            System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + info.getLockInfo().getClassName()
                    + " of " + info.getLockOwnerName() + ", with " + info.getLockedSynchronizers().length + " synchronizers");
            for (MonitorInfo monitor : info.getLockedMonitors()) {
                System.out.println("  locked " + monitor.getClassName() + " in " + monitor.getLockedStackFrame().getMethodName());
            }
        }
        ThreadInfo blocked = THREADS.getThreadInfo(right.threadId(), 1);
        System.out.println(blocked.getBlockedCount() + " " + (blocked.getBlockedTime() >= 20) + " " + blocked.getStackTrace()[0].getMethodName());
        System.out.println("monitors alone " + THREADS.findMonitorDeadlockedThreads() + ", no such thread " + THREADS.getThreadInfo(1 << 30));
        System.out.println("counts " + (THREADS.getTotalStartedThreadCount() - started) + " " + (THREADS.getPeakThreadCount() >= THREADS.getThreadCount())
                + " " + (THREADS.getThreadCount() - THREADS.getDaemonThreadCount()) + " " + (THREADS.getCurrentThreadCpuTime() > time));
        System.out.println(THREADS.getThreadInfo(Thread.currentThread().threadId(), 1).getStackTrace()[0].getMethodName());
    }
}
