package sun.management;

import java.lang.reflect.Field;
import java.util.List;
import jdk.internal.misc.VM;

/** The bodies of the native methods behind the beans of the runtime, of class loading and of compilation. */
final class RuntimeBeans {
    private static final List<String> SUPPORTED = List.of(
            "compTimeMonitoringSupport", "threadContentionMonitoringSupport", "currentThreadCpuTimeSupport",
            "otherThreadCpuTimeSupport", "objectMonitorUsageSupport", "synchronizerUsageSupport",
            "threadAllocatedMemorySupport");

    private RuntimeBeans() {}

    /** The version of the management interface that HotSpot 25 has. */
    static String getVersion0() {
        return "4.0";
    }

    static void initOptionalSupportFields() throws ReflectiveOperationException {
        for (String name : SUPPORTED) {
            Field field = VMManagementImpl.class.getDeclaredField(name);
            field.setAccessible(true);
            field.setBoolean(null, true);
        }
    }

    static String[] getVmArguments0(VMManagementImpl self) {
        return VM.getRuntimeArguments();
    }

    static int getProcessId(VMManagementImpl self) {
        return (int) ProcessHandle.current().pid();
    }

    static long getStartupTime(VMManagementImpl self) {
        return VmFacts.startTime() / VmFacts.NANOS_PER_MILLI;
    }

    static long getUptime0(VMManagementImpl self) {
        return VmFacts.uptime() / VmFacts.NANOS_PER_MILLI;
    }

    static int getAvailableProcessors(VMManagementImpl self) {
        return Runtime.getRuntime().availableProcessors();
    }

    static long getTotalClassCount(VMManagementImpl self) {
        return VmFacts.loadedClasses();
    }

    /** Classes are never unloaded. */
    static long getUnloadedClassCount(VMManagementImpl self) {
        return 0;
    }

    /** Compiling takes no steps. */
    static long getTotalCompileTime(VMManagementImpl self) {
        return 0;
    }

    // Logs are printed by whoever reads a run's events, so a program can neither see nor change which are on.

    static boolean getVerboseClass(VMManagementImpl self) {
        return false;
    }

    static boolean getVerboseGC(VMManagementImpl self) {
        return false;
    }

    static void setVerboseClass(boolean verbose) {}
}
