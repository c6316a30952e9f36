package sun.management;

import java.lang.management.MemoryManagerMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;

/**
 * The bodies of the native methods behind the beans of memory and of the collectors. The pools and the collectors have
 * the names of those of HotSpot's serial collector, which also has two generations.
 */
final class MemoryBeans {
    /** As a threshold, it says that a pool has none. As a size, it says that the size is undefined. */
    private static final long NONE = -1;

    private static final MemoryPoolImpl FIXED = new MemoryPoolImpl("Metaspace", false, NONE, NONE);
    private static final MemoryPoolImpl YOUNG = new MemoryPoolImpl("Eden Space", true, NONE, NONE);
    private static final MemoryPoolImpl OLD = new MemoryPoolImpl("Tenured Gen", true, NONE, NONE);

    private static final MemoryManagerImpl CLASSES = new MemoryManagerImpl("Metaspace Manager");
    private static final GarbageCollectorImpl MINOR = new GarbageCollectorImpl("Copy");
    private static final GarbageCollectorImpl MAJOR = new GarbageCollectorImpl("MarkSweepCompact");

    private MemoryBeans() {}

    static MemoryPoolMXBean[] getMemoryPools0() {
        return new MemoryPoolMXBean[] {FIXED, YOUNG, OLD};
    }

    static MemoryManagerMXBean[] getMemoryManagers0() {
        return new MemoryManagerMXBean[] {CLASSES, MINOR, MAJOR};
    }

    static MemoryPoolMXBean[] getMemoryPools0(MemoryManagerImpl manager) {
        if (manager == MAJOR) {
            return new MemoryPoolMXBean[] {YOUNG, OLD};
        }
        return new MemoryPoolMXBean[] {manager == MINOR ? YOUNG : FIXED};
    }

    static MemoryManagerMXBean[] getMemoryManagers0(MemoryPoolImpl pool) {
        if (pool == YOUNG) {
            return new MemoryManagerMXBean[] {MAJOR, MINOR};
        }
        return new MemoryManagerMXBean[] {pool == OLD ? MAJOR : CLASSES};
    }

    static MemoryUsage getMemoryUsage0(MemoryImpl self, boolean heap) {
        if (!heap) {
            return getUsage0(FIXED);
        }
        Runtime runtime = Runtime.getRuntime();
        return usage(VmFacts.used(true) + VmFacts.used(false), runtime.totalMemory(), runtime.maxMemory());
    }

    static MemoryUsage getUsage0(MemoryPoolImpl pool) {
        return usage(pool, used(pool));
    }

    static MemoryUsage getPeakUsage0(MemoryPoolImpl pool) {
        return usage(pool, Math.max(used(pool), pool == FIXED ? 0 : VmFacts.peak(pool == YOUNG)));
    }

    /** The fixed area only grows, so its peak is always what it holds now. */
    static void resetPeakUsage0(MemoryPoolImpl pool) {
        if (pool != FIXED) {
            VmFacts.resetPeak(pool == YOUNG);
        }
    }

    /** Every collection empties the nursery. */
    static MemoryUsage getCollectionUsage0(MemoryPoolImpl pool) {
        return pool == FIXED ? null : usage(pool, pool == YOUNG ? 0 : VmFacts.survived());
    }

    static long getCollectionCount(GarbageCollectorImpl collector) {
        return VmFacts.collections(collector == MINOR);
    }

    static long getCollectionTime(GarbageCollectorImpl collector) {
        return VmFacts.collectionSteps(collector == MINOR) / VmFacts.NANOS_PER_MILLI;
    }

    /** See {@link RuntimeBeans#getVerboseGC}. */
    static void setVerboseGC(MemoryImpl self, boolean verbose) {}

    private static long used(MemoryPoolImpl pool) {
        return pool == FIXED ? VmFacts.fixedUsed() : VmFacts.used(pool == YOUNG);
    }

    /** The two generations share one limit, and old space may take all of it. */
    private static MemoryUsage usage(MemoryPoolImpl pool, long used) {
        if (pool == FIXED) {
            return usage(used, used, VmFacts.fixedSize());
        }
        Runtime runtime = Runtime.getRuntime();
        long nursery = Math.min(VmFacts.nurserySize(), runtime.maxMemory());
        return pool == YOUNG ? usage(used, nursery, NONE) : usage(used, runtime.totalMemory() - nursery, runtime.maxMemory());
    }

    /** While an {@code OutOfMemoryError} is handled the heap may be past its limit, which a usage cannot show. */
    private static MemoryUsage usage(long used, long committed, long max) {
        long enough = Math.max(used, committed);
        return new MemoryUsage(0, used, enough, max == NONE ? NONE : Math.max(enough, max));
    }
}
