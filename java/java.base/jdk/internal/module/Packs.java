package jdk.internal.module;

/** The class library's packs, which take the place of the JDK's run-time image. */
public final class Packs {
    private Packs() {}

    /** The words of each line that describes the modules in the packs: see {@link Descriptors}. */
    static native String[][] descriptors();

    /** The contents of a module's resource, or null. */
    public static native byte[] read(String module, String path);

    /** Whether a module has a resource. Unlike reading, asking never fetches a pack. */
    public static native boolean contains(String module, String path);

    /** The paths of a module's resources in a folder such as {@code java/}, and with {@code deep} of those below it. */
    public static native String[] list(String module, String folder, boolean deep);
}
