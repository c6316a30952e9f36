package sun.management;

import java.lang.management.ThreadInfo;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import jdk.internal.access.SharedSecrets;

/** The bodies of the native methods behind the bean of the threads. A thread's CPU time is the steps that it has taken. */
final class ThreadBeans {
    /** Where the monitors' depths start among the numbers of a snapshot. */
    private static final int DEPTHS = 5;

    private static volatile boolean timesContention;

    private ThreadBeans() {}

    static Thread[] getThreads() {
        return SharedSecrets.getJavaLangAccess().getAllThreads();
    }

    static int getLiveThreadCount(VMManagementImpl self) {
        return getThreads().length;
    }

    static int getDaemonThreadCount(VMManagementImpl self) {
        return (int) Arrays.stream(getThreads()).filter(Thread::isDaemon).count();
    }

    static long getTotalThreadCount(VMManagementImpl self) {
        return VmFacts.startedThreads();
    }

    static int getPeakThreadCount(VMManagementImpl self) {
        return VmFacts.peakThreads();
    }

    static void resetPeakThreadCount0() {
        VmFacts.resetPeakThreads();
    }

    static boolean isThreadCpuTimeEnabled(VMManagementImpl self) {
        return true;
    }

    /** Steps are always counted. The caller remembers whether to tell them. */
    static void setThreadCpuTimeEnabled0(boolean enable) {}

    static boolean isThreadAllocatedMemoryEnabled(VMManagementImpl self) {
        return true;
    }

    /** So are bytes. */
    static void setThreadAllocatedMemoryEnabled0(boolean enable) {}

    /** The id 0 stands for the current thread. Asking about that one allocates nothing, so the answer is exact. */
    static long getThreadAllocatedMemory0(long id) {
        return allocatedBy(id == 0 ? Thread.currentThread() : find(id)[0]);
    }

    static void getThreadAllocatedMemory1(long[] ids, long[] sizes) {
        Thread[] threads = find(ids);
        Arrays.setAll(sizes, i -> allocatedBy(threads[i]));
    }

    static long getTotalThreadAllocatedMemory() {
        return VmFacts.allocated();
    }

    /** The id 0 stands for the current thread. */
    static long getThreadTotalCpuTime0(long id) {
        return steps(id == 0 ? Thread.currentThread() : find(id)[0]);
    }

    static long getThreadUserCpuTime0(long id) {
        return getThreadTotalCpuTime0(id);
    }

    static void getThreadTotalCpuTime1(long[] ids, long[] times) {
        Thread[] threads = find(ids);
        Arrays.setAll(times, i -> steps(threads[i]));
    }

    static void getThreadUserCpuTime1(long[] ids, long[] times) {
        getThreadTotalCpuTime1(ids, times);
    }

    static boolean isThreadContentionMonitoringEnabled(VMManagementImpl self) {
        return timesContention;
    }

    static void setThreadContentionMonitoringEnabled0(boolean enable) {
        timesContention = enable;
    }

    /** The caller only ever resets those of all threads. */
    static void resetContentionTimes0(long id) {
        VmFacts.resetIdleTimes();
    }

    static Thread[] findMonitorDeadlockedThreads0() {
        return VmFacts.deadlocked(false);
    }

    static Thread[] findDeadlockedThreads0() {
        return VmFacts.deadlocked(true);
    }

    static void getThreadInfo1(long[] ids, int maxDepth, ThreadInfo[] infos) throws ReflectiveOperationException {
        System.arraycopy(dumpThreads0(ids, false, false, maxDepth < 0 ? Integer.MAX_VALUE : maxDepth), 0, infos, 0, ids.length);
    }

    static ThreadInfo[] dumpThreads0(long[] ids, boolean monitors, boolean synchronizers, int maxDepth)
            throws ReflectiveOperationException {
        Thread[] threads = ids == null ? getThreads() : find(ids);
        ThreadInfo[] infos = new ThreadInfo[threads.length];
        for (int i = 0; i < threads.length; i++) {
            Object[] snapshot = threads[i] == null ? null : VmFacts.snapshot(threads[i], maxDepth, synchronizers);
            infos[i] = snapshot == null ? null : describe(threads[i], snapshot, monitors);
        }
        return infos;
    }

    private static ThreadInfo describe(Thread thread, Object[] snapshot, boolean withMonitors) throws ReflectiveOperationException {
        long[] numbers = (long[]) snapshot[5];
        Object[] monitors = withMonitors ? (Object[]) snapshot[3] : new Object[0];
        int[] depths = new int[monitors.length];
        for (int i = 0; i < depths.length; i++) {
            depths[i] = (int) numbers[DEPTHS + i];
        }
        Constructor<ThreadInfo> constructor = ThreadInfo.class.getDeclaredConstructor(
                Thread.class, int.class, Object.class, Thread.class, long.class, long.class, long.class, long.class,
                StackTraceElement[].class, Object[].class, int[].class, Object[].class);
        constructor.setAccessible(true);
        return constructor.newInstance(
                thread, (int) numbers[0], snapshot[1], snapshot[2], numbers[1], millis(numbers[2]), numbers[3], millis(numbers[4]),
                snapshot[0], monitors, depths, snapshot[4]);
    }

    private static long millis(long nanos) {
        return timesContention ? nanos / VmFacts.NANOS_PER_MILLI : -1;
    }

    private static long steps(Thread thread) {
        return thread == null ? -1 : VmFacts.steps(thread);
    }

    private static long allocatedBy(Thread thread) {
        return thread == null ? -1 : VmFacts.allocatedBy(thread);
    }

    /** The thread that has each id, or null. */
    private static Thread[] find(long... ids) {
        Map<Long, Thread> live = new HashMap<>();
        for (Thread thread : getThreads()) {
            live.put(thread.threadId(), thread);
        }
        Thread[] found = new Thread[ids.length];
        for (int i = 0; i < ids.length; i++) {
            found[i] = live.get(ids[i]);
        }
        return found;
    }
}
