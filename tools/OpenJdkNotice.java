import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Writes the notice that travels with OpenJDK's classes, and the source of Siphon's changes to them. From the
 * repository's root: {@code java tools/OpenJdkNotice.java JDK_HOME PACKS OUT}.
 *
 * <p>The changes are found by holding each packed class against the JDK's own, so the notice cannot miss one.
 */
public class OpenJdkNotice {
    static final Path SOURCES = Path.of("java");

    final SortedSet<String> modules = new TreeSet<>();
    final SortedSet<String> replaced = new TreeSet<>();
    final SortedSet<String> patched = new TreeSet<>();
    final SortedSet<String> added = new TreeSet<>();
    final SortedSet<String> removed = new TreeSet<>();

    public static void main(String[] args) throws IOException {
        Path home = Path.of(args[0]), out = Files.createDirectories(Path.of(args[2]));
        OpenJdkNotice notice = new OpenJdkNotice();
        notice.compare(home, Path.of(args[1]));
        Files.writeString(out.resolve("OPENJDK.txt"), origin(home) + notice.changes());
        zipSources(out.resolve("openjdk-changes.zip"));
    }

    /** A pack is a header, a line for each file, an empty line, and the files' bytes. */
    record Pack(Map<String, String[]> table, byte[] bytes, int start) {
        static Pack read(Path file) throws IOException {
            byte[] bytes = Files.readAllBytes(file);
            int end = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("\n\n");
            var lines = new String(bytes, 0, end, StandardCharsets.UTF_8).lines().skip(1).map(it -> it.split("\t", -1));
            return new Pack(lines.collect(Collectors.toMap(it -> it[0], it -> it)), bytes, end + 2);
        }

        byte[] file(String path) {
            int from = start + Integer.parseInt(table.get(path)[1]);
            return Arrays.copyOfRange(bytes, from, from + Integer.parseInt(table.get(path)[2]));
        }
    }

    void compare(Path home, Path folder) throws IOException {
        Path image = FileSystems.newFileSystem(URI.create("jrt:/"), Map.of("java.home", home.toString())).getPath("/modules");
        Map<String, String[]> index = Pack.read(folder.resolve("index.pack")).table();
        Map<String, Pack> packs = new HashMap<>();
        for (String[] line : index.values()) {
            String path = line[0], module = line[1], pack = line[2];
            if (module.isEmpty() || !isClass(path)) {
                continue;
            }
            modules.add(module);
            if (!packs.containsKey(pack)) {
                packs.put(pack, Pack.read(folder.resolve(pack + ".pack")));
            }
            Path original = image.resolve(module);
            if (Files.exists(SOURCES.resolve(module).resolve(outer(path) + ".java"))) {
                (Files.exists(original.resolve(outer(path) + ".class")) ? replaced : added).add(name(outer(path)));
            } else if (!Files.exists(original.resolve(path))) {
                added.add(name(outer(path)));
            } else if (!Arrays.equals(packs.get(pack).file(path), Files.readAllBytes(original.resolve(path)))) {
                patched.add(name(outer(path)));
            }
        }
        for (String module : modules) {
            for (Path file : filesIn(image.resolve(module))) {
                String path = image.resolve(module).relativize(file).toString();
                if (isClass(path) && !index.containsKey(path) && !replaced.contains(name(outer(path)))) {
                    removed.add(name(path.replace(".class", "")));
                }
            }
        }
    }

    static boolean isClass(String path) {
        return path.endsWith(".class") && !path.endsWith("module-info.class");
    }

    static String outer(String path) {
        return path.replaceFirst("(\\$.*)?\\.class$", "");
    }

    static String name(String path) {
        return path.replace('/', '.');
    }

    static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    static Optional<MatchResult> find(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().findFirst();
    }

    static String field(String json, String key) {
        return find("\"" + key + "\": *\"([^\"]*)\"", json).map(it -> it.group(1)).orElse("");
    }

    /** From conda's record of the package, which lies two folders above the JDK's home. */
    static String origin(Path home) throws IOException {
        Path file = filesIn(home.resolve("../../conda-meta")).stream()
                .filter(it -> it.getFileName().toString().matches("openjdk-\\d.*\\.json"))
                .findAny()
                .orElseThrow(() -> new IOException(home + " was not installed by conda, so its source is not known"));
        // The files that the record lists have digests too.
        String record = Files.readString(file).replaceAll("\"sha256\"(?=[^{}]*\"size_in_bytes\")", "");
        String version = find("JAVA_VERSION=\"(.*)\"", Files.readString(home.resolve("release"))).orElseThrow().group(1);

        // The recipe names the build's own tag. Where conda's cache has been emptied, the release's tag is the same commit.
        Path recipe = Path.of(field(record, "extracted_package_dir"), "info/recipe/rendered_recipe.yaml");
        String tag = find("github.com/openjdk/\\w+/archive/refs/tags/(\\S+)\\.tar\\.gz", Files.exists(recipe) ? Files.readString(recipe) : "")
                .map(it -> it.group(1))
                .orElse("jdk-" + version + "-ga");
        String repository = "https://github.com/openjdk/jdk" + version.split("\\.")[0] + "u";
        return """
                OpenJDK in Siphon

                Siphon's packs and snapshots hold classes and data of OpenJDK %1$s, which is copyright Oracle and/or its
                affiliates, and others. It is under the GNU General Public License, version 2, with the Classpath
                Exception, and comes with no warranty. That licence, and the notices of the other works in each module,
                are in the folder legal/ beside the packs.

                The exact source

                  Version     %1$s
                  Repository  %2$s
                  Tag         %3$s
                  Archive     %2$s/archive/refs/tags/%3$s.tar.gz
                  Built by    conda-forge, as %4$s for %5$s
                  SHA-256     %6$s
                  Recipe      https://github.com/conda-forge/openjdk-feedstock

                That package holds the recipe and the patches that it was built with, in info/recipe, and the Java
                source of its classes, in lib/jvm/lib/src.zip.

                """.formatted(version, repository, tag, field(record, "fn"), field(record, "subdir"), field(record, "sha256"));
    }

    String changes() {
        return """
                What Siphon changes

                The source of every change, and of the program that makes the packs, is in openjdk-changes.zip, beside
                this notice. It is the folder java/ of Siphon's source. Siphon's authors wrote it, and offer it under
                the MIT licence or the Apache License 2.0, as you choose. The patched classes stay under OpenJDK's licence.
                """
                + list("These modules are packed", modules)
                + list("These classes are replaced, with their nested classes, by Siphon's in java/MODULE/", replaced)
                + list("These have methods changed by java/tools/Patches.java", patched)
                + list("These are added", added)
                + list("These are left out", removed)
                + """

                Every other class of those modules is as OpenJDK built it. Of the other modules, the packs hold only the
                declarations of exported classes, without their code (java/tools/Signatures.java).
                """;
    }

    static String list(String heading, Collection<String> names) {
        return names.stream().map(name -> "  " + name + "\n").collect(Collectors.joining("", "\n" + heading + ":\n", ""));
    }

    static void zipSources(Path zip) throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
            Stream<Path> beside = Stream.of("LICENSE-APACHE", "LICENSE-MIT").map(Path::of);
            for (Path file : Stream.concat(beside, filesIn(SOURCES).stream()).toList()) {
                ZipEntry entry = new ZipEntry(file.toString());
                // A fixed time, so that every build has the same bytes.
                entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
                out.putNextEntry(entry);
                Files.copy(file, out);
            }
        }
    }
}
