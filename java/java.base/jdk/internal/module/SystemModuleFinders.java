package jdk.internal.module;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jdk.internal.access.SharedSecrets;

/**
 * Stands in for the JDK's class of this name, which reads a jimage. This one finds the system modules in the packs.
 * It runs before lambdas can be linked, so it has none.
 */
public final class SystemModuleFinders implements SystemModules, ModuleFinder {
    private static final byte[] NO_HASH = {};
    private static final SystemModuleFinders PACKED = new SystemModuleFinders();

    private final Map<String, ModuleReference> modules = new HashMap<>();

    private SystemModuleFinders() {
        // Stack traces leave out the version of each module whose hash java.base has a record of, even an empty one.
        // In a JDK that is every module that cannot be upgraded.
        Map<String, byte[]> recorded = new HashMap<>();
        List<ModuleDescriptor> descriptors = Descriptors.all();
        for (ModuleDescriptor descriptor : descriptors) {
            recorded.put(descriptor.name(), NO_HASH);
        }
        recorded.remove("java.compiler");
        ModuleHashes hashes = new ModuleHashes("SHA-256", recorded);
        for (ModuleDescriptor descriptor : descriptors) {
            String name = descriptor.name();
            Reader reader = new Reader(name);
            modules.put(name, new ModuleReferenceImpl(descriptor, locate(name), reader, null, null, hashes, reader, null));
        }
    }

    static SystemModules allSystemModules() {
        return PACKED;
    }

    static SystemModules systemModules(String initialModule) {
        return PACKED;
    }

    static ModuleFinder of(SystemModules systemModules) {
        return PACKED;
    }

    public static ModuleFinder ofSystem() {
        return PACKED;
    }

    private static URI locate(String path) {
        return SharedSecrets.getJavaNetUriAccess().create("jrt", "/".concat(path));
    }

    @Override
    public Optional<ModuleReference> find(String name) {
        return Optional.ofNullable(modules.get(name));
    }

    @Override
    public Set<ModuleReference> findAll() {
        return Set.copyOf(modules.values());
    }

    /** None of these modules reads another only through a third, so what each requires is all that it reads. */
    @Override
    public Map<String, Set<String>> moduleReads() {
        Map<String, Set<String>> reads = new HashMap<>();
        for (ModuleReference module : modules.values()) {
            Set<String> names = new HashSet<>();
            for (ModuleDescriptor.Requires requires : module.descriptor().requires()) {
                names.add(requires.name());
            }
            reads.put(module.descriptor().name(), names);
        }
        return reads;
    }

    @Override
    public boolean hasSplitPackages() {
        return false;
    }

    @Override
    public boolean hasIncubatorModules() {
        return false;
    }

    // Only the JDK's own finder asks for the next four, and this class has taken its place.

    @Override
    public ModuleDescriptor[] moduleDescriptors() {
        throw new UnsupportedOperationException();
    }

    @Override
    public ModuleTarget[] moduleTargets() {
        throw new UnsupportedOperationException();
    }

    @Override
    public ModuleHashes[] moduleHashes() {
        throw new UnsupportedOperationException();
    }

    @Override
    public ModuleResolution[] moduleResolutions() {
        throw new UnsupportedOperationException();
    }

    /** A reader holds nothing open, so one can serve everyone. */
    private static final class Reader implements ModuleReader, Supplier<ModuleReader>, ModuleHashes.HashSupplier {
        private final String module;

        Reader(String module) {
            this.module = module;
        }

        @Override
        public ModuleReader get() {
            return this;
        }

        @Override
        public byte[] generate(String algorithm) {
            return NO_HASH;
        }

        @Override
        public Optional<URI> find(String name) {
            return Packs.contains(module, name) ? Optional.of(locate(module + "/" + name)) : Optional.empty();
        }

        @Override
        public Optional<ByteBuffer> read(String name) {
            byte[] bytes = Packs.read(module, name);
            return bytes == null ? Optional.empty() : Optional.of(ByteBuffer.wrap(bytes));
        }

        @Override
        public Stream<String> list() {
            return Stream.of(Packs.list(module, "", true));
        }

        @Override
        public void close() {}
    }
}
