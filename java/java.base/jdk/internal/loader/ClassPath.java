package jdk.internal.loader;

import java.io.File;
import jdk.internal.misc.Unsafe;
import sun.nio.fs.DefaultFileSystemProvider;

/** Gives the app loader a program's class path, in place of the one that the VM booted with. */
final class ClassPath {
    private ClassPath() {}

    /** {@code directory} is the name of the working directory, or null if a property gives another. */
    static void set(String[] entries, byte[] directory) {
        String joined = String.join(File.pathSeparator, entries);
        URLClassPath path = new URLClassPath(joined, true);
        System.setProperty("java.class.path", joined);
        ((BuiltinClassLoader) ClassLoaders.appClassLoader()).setClassPath(path);
        // The boot had opened its folder, which saves every program those steps.
        if (new File(entries[0]).isDirectory()) {
            path.findResource("");
        }
        for (String entry : entries) {
            if (directory != null && new File(entry).isFile()) {
                startFileSystem(directory);
                break;
            }
        }
    }

    /**
     * Opening a jar starts the default file system, which goes through the name of the working directory. That would
     * make a run's cost depend on where it happens, so it is started here, elsewhere, and then moved.
     */
    private static void startFileSystem(byte[] directory) {
        Object files = DefaultFileSystemProvider.theFileSystem();
        Class<?> type = files.getClass().getSuperclass();
        Unsafe unsafe = Unsafe.getUnsafe();
        unsafe.putReference(files, unsafe.objectFieldOffset(type, "defaultDirectory"), directory);
        unsafe.putBoolean(files, unsafe.objectFieldOffset(type, "needToResolveAgainstDefaultDirectory"), false);
    }
}
