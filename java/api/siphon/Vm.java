package siphon;

/** Lets a program look at, and meddle with, the way in which it is being run. */
public final class Vm {
    private Vm() {}

    /** Marks every compiled frame of the calling thread, so that each is deoptimised when control returns to it. */
    public static native void deoptimizeFrames();

    /** Whether the caller is running as compiled code. */
    public static native boolean inCompiledCode();
}
