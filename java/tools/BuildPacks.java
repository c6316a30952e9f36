import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;

/**
 * Cuts a JDK for Linux on x86-64 into Siphon's packs. From the repository's root: {@code java
 * java/tools/BuildPacks.java JDK_HOME OUT}. The format is described with its reader, in {@code src/library}.
 *
 * <p>What goes into {@code boot}, {@code everyday} and {@code compiler} is measured, by running the programs in
 * {@code training} and noting the classes that they load. A class in the wrong pack costs a download, never a wrong
 * result.
 */
public class BuildPacks {
    /** The library, the data of its locales and charsets, and what javac needs. */
    static final List<String> CORE =
            List.of("java.base", "jdk.charsets", "jdk.localedata", "java.compiler", "jdk.compiler", "jdk.internal.opt", "jdk.zipfs");
    /** What common libraries need. Each has one pack, named after it, but for the large parts that few programs use. */
    static final List<String> PACKED_WHOLE = List.of(
            "java.instrument", "java.logging", "java.management", "java.sql", "java.transaction.xa", "java.xml",
            "jdk.management", "jdk.unsupported");

    static final List<String> MODULES = Stream.concat(CORE.stream(), PACKED_WHOLE.stream()).toList();
    static final Map<String, Pattern> LARGE_PARTS = Map.of(
            "java.xml.transform", Pattern.compile("com/sun/(java_cup|org/apache/(bcel|xalan|xpath|xml/internal/dtm))/.*"),
            "java.xml.catalog", Pattern.compile("jdk/xml/internal/jdkcatalog/.*/.*"),
            "java.management.jmx", Pattern.compile("(com/sun/jmx/remote|javax/management/(modelmbean|monitor|relation|remote|timer))/.*"));
    /** The data of a language other than the root's. */
    static final Pattern LOCALE_DATA = Pattern.compile("sun/(?:text|util)/resources/(?:cldr/)?ext/[^_]*_([a-z]+).*");
    /** The JDK's classes that ours replace, together with their nested classes, and those that only they used. */
    static final List<String> REPLACED = List.of(
            "com/sun/management/internal/PlatformMBeanProviderImpl",
            "jdk/internal/jrtfs/SystemImage",
            "jdk/internal/jrtfs/ExplodedImage",
            "jdk/internal/module/SystemModuleFinders",
            "jdk/internal/module/SystemModules$",
            "jdk/internal/module/SystemModulesMap",
            "jdk/internal/module/ModuleLoaderMap",
            "sun/net/www/protocol/jrt/JavaRuntimeURLConnection");
    /** What HotSpot loads in training and Siphon does not, since it has no run-time image and its own launcher. */
    static final Pattern HOTSPOT_ONLY = Pattern.compile("(jdk/internal/(jimage|vm/vector|foreign)|sun/launcher)/.*");
    /** Nor does Siphon's boot need the file system, or what HotSpot's uses to resolve its modules. */
    static final Pattern NOT_FOR_BOOT = Pattern.compile(String.join("|",
            "(sun/nio/(fs|ch)|java/nio/(file|channels))/(?!Path\\.|Watchable).*",
            "java/nio/(Direct|Mapped|IntBuffer|Bits).*",
            "java/util/(stream/|IdentityHashMap|EnumMap|Spliterators|concurrent/locks/AbstractQueued).*",
            "java/lang/(StringBuffer|StackWalker|StackStreamFactory|invoke/VarHandleGuards).*",
            "java/lang/module/(Resolver|ModuleDescriptor\\$Builder).*",
            "jdk/internal/(module/ModuleInfo|vm/Continuation\\.).*"));
    /** The VM raises these at any moment, and should not have to wait for a pack to do so. */
    static final Pattern RAISED = Pattern.compile("java/(lang|io|util/zip)/(invoke/|reflect/)?\\w*(Error|Exception)\\.class");
    /** The file of a class that is neither anonymous nor local. */
    static final Pattern NAMED_CLASS = Pattern.compile("\\w+(\\$\\p{Alpha}\\w*)*\\.class");
    /** The files of the JDK's home that the library reads, and the pack of each. */
    static final Map<String, String> DATA_FILES = Map.of(
            "lib/tzdb.dat", "tzdb",
            "conf/security/java.security", "java.security",
            "conf/security/policy/unlimited/default_local.policy", "java.security",
            "conf/security/policy/unlimited/default_US_export.policy", "java.security",
            "conf/net.properties", "java.net",
            "conf/logging.properties", "java.logging",
            "conf/jaxp.properties", "java.xml",
            "release", "boot");
    /** How a JDK's {@code release} file names the one system whose constants Siphon's natives have. */
    static final List<String> SYSTEM = List.of("OS_NAME=\"Linux\"", "OS_ARCH=\"x86_64\"");
    static final String DESCRIPTORS = "/siphon/jdk/lib/descriptors";
    static final Path SOURCES = Path.of("java");

    record Resource(String module, byte[] bytes) {}

    /** Everything that is packed, by its path in the index. */
    final SortedMap<String, Resource> resources = new TreeMap<>();
    /** The pack of each resource that is not simply grouped with its package. */
    final Map<String, String> placed = new TreeMap<>();

    /** The JDK that is packed, which need not be the one that is running, and the folder of its modules. */
    final Path home;
    final Path modules;

    final Path scratch;

    BuildPacks(Path home, Path scratch) throws IOException {
        if (!Files.readAllLines(home.resolve("release")).containsAll(SYSTEM)) {
            throw new IOException(home + " is not a JDK for Linux on x86-64, so its classes would misuse files");
        }
        this.home = home;
        this.modules = FileSystems.newFileSystem(URI.create("jrt:/"), Map.of("java.home", home.toString())).getPath("/modules");
        this.scratch = scratch;
    }

    public static void main(String[] args) throws Exception {
        Path scratch = Files.createTempDirectory("siphon-packs");
        try {
            BuildPacks build = new BuildPacks(Path.of(args[0]), scratch);
            build.addJdk();
            build.addOurClasses();
            build.patchJdk();
            build.train();
            build.write(Files.createDirectories(Path.of(args[1])));
        } finally {
            try (Stream<Path> files = Files.walk(scratch)) {
                files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
            }
        }
    }

    void addJdk() throws IOException {
        for (String module : MODULES) {
            for (Path file : filesIn(modules.resolve(module))) {
                String path = modules.resolve(module).relativize(file).toString();
                if (REPLACED.stream().noneMatch(path::startsWith)) {
                    add(module, path, Files.readAllBytes(file));
                }
            }
            placed.put(key(module, "module-info.class"), "everyday");
        }
        ModuleFinder finder = ModuleFinder.of(modules);
        String descriptors = MODULES.stream().map(it -> describe(finder.find(it).orElseThrow().descriptor())).collect(Collectors.joining());
        add("", DESCRIPTORS, descriptors.getBytes(StandardCharsets.UTF_8));
        placed.put(DESCRIPTORS, "boot");
        for (var file : DATA_FILES.entrySet()) {
            add("", "/siphon/jdk/" + file.getKey(), Files.readAllBytes(home.resolve(file.getKey())));
            placed.put("/siphon/jdk/" + file.getKey(), file.getValue());
        }
    }

    /** The lines that {@code jdk.internal.module.Descriptors} reads. They are sorted, so that every build has the same. */
    static String describe(ModuleDescriptor module) {
        SortedSet<String> lines = new TreeSet<>();
        module.requires().forEach(it -> lines.add(line("requires " + it.name(), new TreeSet<>(it.modifiers()))));
        module.exports().forEach(it -> lines.add(line("exports " + it.source(), new TreeSet<>(it.targets()))));
        module.opens().forEach(it -> lines.add(line("opens " + it.source(), new TreeSet<>(it.targets()))));
        module.provides().forEach(it -> lines.add(line("provides " + it.service(), it.providers())));
        lines.add(line("uses", new TreeSet<>(module.uses())));
        lines.add(line("packages", new TreeSet<>(module.packages())));
        return String.join("", lines) + line("module", List.of(module.name(), module.rawVersion().orElseThrow(), module.hashCode()));
    }

    static String line(String start, Collection<?> words) {
        return words.stream().map(word -> " " + word).collect(Collectors.joining("", start, "\n"));
    }

    void add(String module, String path, byte[] bytes) {
        resources.put(key(module, path), new Resource(module, bytes));
    }

    /** Packages belong to one module each, so only descriptors need their module's name to tell them apart. */
    static String key(String module, String path) {
        return path.equals("module-info.class") ? module + "/" + path : path;
    }

    void addOurClasses() throws IOException {
        // Indy concatenation cannot be linked while the VM boots, and would only slow javac's start.
        String inline = "-XDstringConcat=inline";
        for (String module : List.of("java.base", "jdk.compiler", "java.management", "jdk.management")) {
            Path classes = javac(module, inline, "--patch-module", module + "=" + SOURCES.resolve(module));
            addFolder(module, classes, Map.of("java.base", "boot", "jdk.compiler", "compiler").getOrDefault(module, module));
        }
        addFolder("", javac("api"), "boot");
    }

    void patchJdk() {
        new Patches(name -> resources.get(name + ".class").bytes())
                .all()
                .forEach((name, bytes) -> resources.compute(name + ".class", (_, old) -> new Resource(old.module(), bytes)));
    }

    void addFolder(String module, Path folder, String pack) throws IOException {
        for (Path file : filesIn(folder)) {
            String path = folder.relativize(file).toString().replace('\\', '/');
            add(module, path, Files.readAllBytes(file));
            placed.put(path, pack);
        }
    }

    /** Compiles a folder of {@code java/}, and answers with the folder of its classes. */
    Path javac(String folder, String... options) throws IOException {
        Path classes = scratch.resolve(folder);
        List<String> arguments = new ArrayList<>(List.of("-g", "--system", home.toString(), "-d", classes.toString()));
        arguments.addAll(List.of(options));
        filesIn(SOURCES.resolve(folder)).forEach(file -> arguments.add(file.toString()));
        if (ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments.toArray(String[]::new)) != 0) {
            throw new IOException("java/" + folder + " does not compile");
        }
        return classes;
    }

    static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    void train() throws Exception {
        String patch = "--patch-module=jdk.compiler=" + scratch.resolve("jdk.compiler");
        String export = "--add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED";
        String classes = javac("tools/training", patch, export).toString();
        resources.keySet().stream().filter(RAISED.asMatchPredicate()).forEach(path -> placed.put(path, "boot"));
        for (String path : pathsUsedBy("-cp", classes, "Basics")) {
            placed.putIfAbsent(path, NOT_FOR_BOOT.matcher(path).matches() ? "everyday" : "boot");
        }
        for (String path : pathsUsedBy("-cp", classes, "Everyday")) {
            placed.putIfAbsent(path, "everyday");
        }
        for (String path : pathsUsedBy(patch, export, "-cp", classes, "Compiling")) {
            placed.putIfAbsent(path, "compiler");
        }
    }

    /** The classes that a run of {@code java} loads, and the paths that it prints. */
    Set<String> pathsUsedBy(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
        command.addAll(List.of("-Xshare:off", "-XX:TieredStopAtLevel=1", "-Xlog:class+load:stdout:none"));
        command.addAll(List.of("-Duser.language=en", "-Duser.country=US", "--limit-modules=" + String.join(",", MODULES)));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        Set<String> paths = process.inputReader().lines()
                .map(line -> line.contains(" source: ") ? line.split(" ")[0].replace('.', '/') + ".class" : line)
                .filter(HOTSPOT_ONLY.asMatchPredicate().negate())
                .collect(Collectors.toSet());
        if (process.waitFor() != 0) {
            throw new IOException("training failed: " + String.join(" ", command));
        }
        return paths;
    }

    String packOf(String path) {
        if (placed.containsKey(path)) {
            return placed.get(path);
        }
        String module = resources.get(path).module();
        if (PACKED_WHOLE.contains(module)) {
            var parts = LARGE_PARTS.entrySet().stream().filter(part -> part.getValue().matcher(path).matches());
            return parts.map(Map.Entry::getKey).findAny().orElse(module);
        }
        // Any source may need any part of the compiler proper, and a fetch in mid-compilation would be felt.
        if (path.matches("com/sun/tools/javac/(code|comp|jvm|parser|tree|util)/.*")) {
            return "compiler";
        }
        Matcher locale = LOCALE_DATA.matcher(path);
        if (locale.matches()) {
            return "locale." + locale.group(1);
        }
        String[] parts = path.split("/");
        int depth = path.matches("(com/sun/tools|sun/nio/cs|sun/text|sun/util)/.*") ? 5 : 3;
        return String.join(".", Arrays.copyOf(parts, Math.max(1, Math.min(depth, parts.length - 1))));
    }

    void write(Path out) throws IOException {
        CRC32 identity = new CRC32();
        resources.forEach((path, resource) -> {
            identity.update((path + packOf(path)).getBytes(StandardCharsets.UTF_8));
            identity.update(resource.bytes());
        });
        String header = "siphon-pack 2 %08x\n".formatted(identity.getValue());

        Map<String, Pack> packs = new TreeMap<>();
        Pack index = new Pack(packagesOutsideTheSubset(), new ByteArrayOutputStream());
        resources.forEach((path, resource) -> {
            String name = packOf(path);
            Pack pack = packs.computeIfAbsent(name, _ -> new Pack(new TreeMap<>(), new ByteArrayOutputStream()));
            index.table().put(path, resource.module() + "\t" + name);
            pack.add(path, resource.bytes());
        });

        packs.put("signatures", signaturesOutsideTheSubset(packagesOutsideTheSubset()));

        copyLicences(out.resolve("legal"));
        packs.entrySet().parallelStream().forEach(pack -> writePack(out, pack.getKey(), pack.getValue().bytes(header)));
        // Last, so that an index is there only when all that it names is.
        writePack(out, "index", index.bytes(header));
    }

    /** The table has the rest of each path's line. */
    record Pack(SortedMap<String, String> table, ByteArrayOutputStream files) {
        void add(String path, byte[] bytes) {
            table.put(path, files.size() + "\t" + bytes.length);
            files.writeBytes(bytes);
        }

        ByteArrayOutputStream bytes(String header) {
            StringBuilder text = new StringBuilder(header);
            table.forEach((path, rest) -> text.append(path).append('\t').append(rest).append('\n'));
            ByteArrayOutputStream pack = new ByteArrayOutputStream();
            pack.writeBytes(text.append('\n').toString().getBytes(StandardCharsets.UTF_8));
            pack.writeBytes(files.toByteArray());
            return pack;
        }
    }

    SortedMap<String, String> packagesOutsideTheSubset() {
        SortedMap<String, String> lines = new TreeMap<>();
        for (ModuleReference module : ModuleFinder.of(modules).findAll()) {
            String name = module.descriptor().name();
            if (!MODULES.contains(name)) {
                module.descriptor().exports().stream()
                        .filter(export -> !export.isQualified())
                        .forEach(export -> lines.put(export.source().replace('.', '/') + "/", name + "\t"));
            }
        }
        return lines;
    }

    /** What javac needs for a source that probes for another module. No VM can load these: the index leaves them out. */
    Pack signaturesOutsideTheSubset(SortedMap<String, String> packages) throws IOException {
        Pack pack = new Pack(new TreeMap<>(), new ByteArrayOutputStream());
        for (var exported : packages.entrySet()) {
            Path folder = modules.resolve(exported.getValue().strip()).resolve(exported.getKey());
            for (Path file : filesIn(folder)) {
                String name = folder.relativize(file).toString();
                if (NAMED_CLASS.matcher(name).matches()) {
                    pack.add(exported.getKey() + name, Signatures.of(Files.readAllBytes(file)));
                }
            }
        }
        return pack;
    }

    /** Writes a pack as it is, for hosts that read a disk, and compressed, for those that download. */
    static void writePack(Path out, String name, ByteArrayOutputStream pack) {
        try (OutputStream plain = Files.newOutputStream(out.resolve(name + ".pack"));
                OutputStream compressed = new GZIPOutputStream(Files.newOutputStream(out.resolve(name + ".pack.gz")))) {
            pack.writeTo(plain);
            pack.writeTo(compressed);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    void copyLicences(Path legal) throws IOException {
        for (String module : MODULES) {
            Path folder = Files.createDirectories(legal.resolve(module));
            for (Path file : filesIn(home.resolve("legal").resolve(module))) {
                Files.write(folder.resolve(file.getFileName()), Files.readAllBytes(file));
            }
        }
    }
}
