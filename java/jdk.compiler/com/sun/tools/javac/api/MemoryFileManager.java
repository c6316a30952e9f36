package com.sun.tools.javac.api;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;

/** Gives javac the platform's classes and the class path without a file system, and keeps what it writes. */
public final class MemoryFileManager implements JavaFileManager {
    /** Where classes come from. The module with the empty name is the class path. */
    public interface Classes {
        byte[] read(String module, String path);

        /** The paths of the files in a folder such as {@code java/util/}, and with {@code deep} of those below it. */
        String[] list(String module, String folder, boolean deep);
    }

    private static final List<String> MODULES = List.of(
            "java.base", "java.compiler", "jdk.compiler", "jdk.internal.opt", "jdk.zipfs",
            "java.instrument", "java.logging", "java.management", "java.sql", "java.transaction.xa", "java.xml",
            "jdk.management", "jdk.unsupported");

    private final Classes classes;

    /** What javac has written, by path. */
    final Map<String, byte[]> output = new LinkedHashMap<>();
    /** The name of the source that each of those came from. */
    final Map<String, String> origins = new LinkedHashMap<>();

    MemoryFileManager(Classes classes) {
        this.classes = classes;
    }

    private static final class SystemModule implements Location {
        private final String name;

        SystemModule(String name) {
            this.name = name;
        }

        @Override
        public String getName() {
            return name;
        }

        @Override
        public boolean isOutputLocation() {
            return false;
        }

        @Override
        public boolean isModuleOrientedLocation() {
            return false;
        }
    }

    /** Making a URI costs more than all the rest of listing a file, and javac seldom asks for one. */
    private static final URI NOWHERE = URI.create("siphon:/");

    private final class ClassFile extends SimpleJavaFileObject {
        private final String module;
        private final String path;

        ClassFile(String module, String path) {
            super(NOWHERE, Kind.CLASS);
            this.module = module;
            this.path = path;
        }

        @Override
        public String getName() {
            return path;
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.CLASS && ("/" + path).endsWith("/" + simpleName + kind.extension);
        }

        @Override
        public InputStream openInputStream() {
            return new ByteArrayInputStream(classes.read(module, path));
        }

        @Override
        public OutputStream openOutputStream() {
            return new ByteArrayOutputStream() {
                @Override
                public void close() {
                    output.put(path, toByteArray());
                }
            };
        }
    }

    /** The module whose classes a location holds, or null if it holds none. */
    private static String moduleAt(Location location) {
        return location instanceof SystemModule ? location.getName() : location == StandardLocation.CLASS_PATH ? "" : null;
    }

    private static String classPath(String className) {
        return className.replace('.', '/').concat(Kind.CLASS.extension);
    }

    @Override
    public boolean hasLocation(Location location) {
        return moduleAt(location) != null
                || location == StandardLocation.SYSTEM_MODULES
                || location == StandardLocation.CLASS_OUTPUT;
    }

    @Override
    public Iterable<Set<Location>> listLocationsForModules(Location location) {
        List<Set<Location>> locations = new ArrayList<>();
        if (location == StandardLocation.SYSTEM_MODULES) {
            for (String module : MODULES) {
                locations.add(Set.of(new SystemModule(module)));
            }
        }
        return locations;
    }

    @Override
    public String inferModuleName(Location location) {
        return location.getName();
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String packageName, Set<Kind> kinds, boolean recurse) {
        List<JavaFileObject> files = new ArrayList<>();
        String module = moduleAt(location);
        if (module != null && kinds.contains(Kind.CLASS)) {
            String folder = packageName.isEmpty() ? "" : packageName.replace('.', '/').concat("/");
            for (String path : classes.list(module, folder, recurse)) {
                if (path.endsWith(Kind.CLASS.extension)) {
                    files.add(new ClassFile(module, path));
                }
            }
        }
        return files;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        String path = file.getName();
        return path.substring(0, path.length() - Kind.CLASS.extension.length()).replace('/', '.');
    }

    @Override
    public JavaFileObject getJavaFileForInput(Location location, String className, Kind kind) {
        String module = moduleAt(location);
        String path = classPath(className);
        boolean exists = module != null && kind == Kind.CLASS && classes.read(module, path) != null;
        return exists ? new ClassFile(module, path) : null;
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String className, Kind kind, FileObject sibling) {
        origins.put(classPath(className), sibling == null ? "" : sibling.getName());
        return new ClassFile("", classPath(className));
    }

    @Override
    public FileObject getFileForInput(Location location, String packageName, String relativeName) {
        return null;
    }

    @Override
    public FileObject getFileForOutput(Location location, String packageName, String relativeName, FileObject sibling) {
        throw new UnsupportedOperationException("javac writes only classes when annotation processing is off");
    }

    @Override
    public boolean contains(Location location, FileObject file) {
        return true;
    }

    @Override
    public ClassLoader getClassLoader(Location location) {
        return null;
    }

    @Override
    public boolean isSameFile(FileObject a, FileObject b) {
        return a == b;
    }

    @Override
    public boolean handleOption(String current, Iterator<String> remaining) {
        return false;
    }

    @Override
    public int isSupportedOption(String option) {
        return -1;
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
