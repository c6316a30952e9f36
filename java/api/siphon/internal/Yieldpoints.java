package siphon.internal;

import org.vmmagic.pragma.BaselineSaveLSRegisters;
import org.vmmagic.pragma.NoInline;
import org.vmmagic.pragma.NoOptCompile;

/** The Java side of on-stack replacement, on a convention that keeps locals in registers. Only the VM calls it. */
final class Yieldpoints {
    private Yieldpoints() {}

    /** A hot loop's frame calls this, so that its registers are saved where the VM can read them. */
    @BaselineSaveLSRegisters
    @NoOptCompile
    @NoInline
    static native void yieldpointFromBackedge(int victimFramePointer);

    /** The question as RVM-613 asked it. The first answer has to define a Proxy class for each annotation. */
    static boolean savesAllRegisters() throws NoSuchMethodException {
        return Yieldpoints.class
                .getDeclaredMethod("yieldpointFromBackedge", int.class)
                .isAnnotationPresent(BaselineSaveLSRegisters.class);
    }
}
