package sun.management;

/** What the VM tells the beans. Sizes are in bytes. Work is in steps, which the virtual clock counts as nanoseconds. */
final class VmFacts {
    static final long NANOS_PER_MILLI = 1_000_000;

    private VmFacts() {}

    /** When the program started, in nanoseconds since 1970. */
    static native long startTime();

    static native long uptime();

    static native long loadedClasses();

    /** Of the nursery, or else of old space. */
    static native long used(boolean young);

    /** The most that has been used, as of the last collection. */
    static native long peak(boolean young);

    static native void resetPeak(boolean young);

    static native long nurserySize();

    /** What the last major collection left. */
    static native long survived();

    /** Of the fixed area, which holds classes and their decoded code. */
    static native long fixedUsed();

    static native long fixedSize();

    /** The minor ones, or else the major ones. */
    static native long collections(boolean young);

    static native long collectionSteps(boolean young);

    /** Virtual threads are not counted. */
    static native long startedThreads();

    static native int peakThreads();

    static native void resetPeakThreads();

    /** Or -1, if the thread is not alive. */
    static native long steps(Thread thread);

    /** The bytes of the objects that a thread has made, or -1 if it is not alive. */
    static native long allocatedBy(Thread thread);

    /** Those of all threads, alive or not. */
    static native long allocated();

    /** Starts the time that each thread has been blocked or has waited again from zero. */
    static native void resetIdleTimes();

    /** The threads on a cycle of waiting for monitors, and if asked for the locks of {@code java.util.concurrent}. */
    static native Thread[] deadlocked(boolean synchronizers);

    /**
     * A thread at one instant, or null if it is not alive: its stack trace, the lock that it waits for, that lock's
     * owner, the monitors that it holds, its synchronizers if they are asked for, and a {@code long[]}. That has its
     * status, how often and how long it has been blocked, the same for waiting, and then the depth of each monitor.
     */
    static native Object[] snapshot(Thread thread, int maxDepth, boolean synchronizers);
}
