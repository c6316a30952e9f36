package jdk.internal.jrtfs;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import jdk.internal.jimage.ImageReader.Node;
import jdk.internal.module.Packs;

/**
 * Stands in for the JDK's class of this name, and shows the packs as the {@code jrt:} file system. That is where javac
 * looks for the platform's classes when a program starts it.
 *
 * <p>{@code /modules/M/...} holds each module's files, and {@code /packages/P/M} is a link to the module that has the
 * package. The folders are made at once, and a folder's files when it is first looked into.
 */
final class SystemImage {
    static final String RUNTIME_HOME = System.getProperty("java.home");

    private final BasicFileAttributes times = Files.readAttributes(Path.of(RUNTIME_HOME), BasicFileAttributes.class);
    private final Map<String, Node> nodes = new HashMap<>();

    private SystemImage() throws IOException {
        nodes.put("/", new Folder("/", null, null));
        Map<String, ModuleReference> modules = new TreeMap<>();
        for (ModuleReference module : ModuleFinder.ofSystem().findAll()) {
            modules.put(module.descriptor().name(), module);
        }
        add(new Folder("/modules", null, null));
        add(new Folder("/packages", null, null));
        for (String module : modules.keySet()) {
            Folder root = folder(module, "");
            for (String name : new TreeSet<>(modules.get(module).descriptor().packages())) {
                folder(module, "/" + name.replace('.', '/'));
                add(new Folder("/packages/" + name, null, null));
                add(new Link("/packages/" + name + "/" + module, root));
            }
        }
    }

    static SystemImage open() throws IOException {
        return new SystemImage();
    }

    synchronized Node findNode(String path) {
        if (nodes.get(parentOf(path)) instanceof Folder parent) {
            parent.getChildren();
        }
        return nodes.get(path);
    }

    byte[] getResource(Node node) {
        return ((File) node).read();
    }

    void close() {}

    private static String parentOf(String path) {
        return path.substring(0, Math.max(path.lastIndexOf('/'), Math.min(1, path.length())));
    }

    private <T extends Node> T add(T node) {
        nodes.put(node.getName(), node);
        ((Folder) nodes.get(parentOf(node.getName()))).children.add(node);
        return node;
    }

    /** A folder of a module, made together with those above it. The path is empty, or starts with a slash. */
    private Folder folder(String module, String path) {
        String name = "/modules/" + module + path;
        if (nodes.get(name) instanceof Folder known) {
            return known;
        }
        if (!path.isEmpty()) {
            folder(module, path.substring(0, path.lastIndexOf('/')));
        }
        return add(new Folder(name, module, (path + "/").substring(1)));
    }

    private final class Folder extends Node {
        private final List<Node> children = new ArrayList<>();
        private final String module;
        /** How the paths of its files start, until they have been added. */
        private String unlisted;

        Folder(String name, String module, String prefix) {
            super(name, times);
            this.module = module;
            this.unlisted = prefix;
        }

        @Override
        public boolean isDirectory() {
            return true;
        }

        @Override
        public List<Node> getChildren() {
            synchronized (SystemImage.this) {
                if (unlisted != null) {
                    for (String path : Packs.list(module, unlisted, false)) {
                        add(new File(module, path));
                    }
                    unlisted = null;
                }
                return children;
            }
        }
    }

    private final class File extends Node {
        private final String module;
        private final String path;

        File(String module, String path) {
            super("/modules/" + module + "/" + path, times);
            this.module = module;
            this.path = path;
        }

        byte[] read() {
            return Packs.read(module, path);
        }

        @Override
        public boolean isResource() {
            return true;
        }

        @Override
        public long size() {
            return read().length;
        }
    }

    private final class Link extends Node {
        private final Node target;

        Link(String name, Node target) {
            super(name, times);
            this.target = target;
        }

        @Override
        public boolean isLink() {
            return true;
        }

        @Override
        public Node resolveLink(boolean recursive) {
            return target;
        }
    }
}
