package jdk.internal.module;

import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Exports;
import java.lang.module.ModuleDescriptor.Opens;
import java.lang.module.ModuleDescriptor.Provides;
import java.lang.module.ModuleDescriptor.Requires;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Builds the descriptors of the system modules from the lines that {@code BuildPacks} has written of them. Parsing and
 * checking each {@code module-info.class} instead would double the time that the VM takes to boot.
 */
final class Descriptors {
    private final List<Requires> requires = new ArrayList<>();
    private final List<Exports> exports = new ArrayList<>();
    private final List<Opens> opens = new ArrayList<>();
    private final List<Provides> provides = new ArrayList<>();
    private Set<String> uses;
    private Set<String> packages;

    private Descriptors() {}

    /** Each line is a keyword and its words. A module's lines end with the one that names it. */
    static List<ModuleDescriptor> all() {
        List<ModuleDescriptor> all = new ArrayList<>();
        Descriptors module = new Descriptors();
        for (String[] line : Packs.descriptors()) {
            if (line[0].equals("module")) {
                all.add(module.build(line[1], line[2], Integer.parseInt(line[3])));
                module = new Descriptors();
            } else {
                module.add(line);
            }
        }
        return all;
    }

    private void add(String[] line) {
        switch (line[0]) {
            case "requires" -> requires.add(Builder.newRequires(modifiers(Set.of(from(line, 2))), line[1]));
            case "exports" -> exports.add(Builder.newExports(Set.of(), line[1], Set.of(from(line, 2))));
            case "opens" -> opens.add(Builder.newOpens(Set.of(), line[1], Set.of(from(line, 2))));
            case "provides" -> provides.add(Builder.newProvides(line[1], List.of(from(line, 2))));
            case "uses" -> uses = Set.of(from(line, 1));
            case "packages" -> packages = Set.of(from(line, 1));
            default -> throw new InternalError(line[0]);
        }
    }

    private ModuleDescriptor build(String name, String version, int hashCode) {
        return new Builder(name)
                .requires(requires.toArray(new Requires[0]))
                .exports(exports.toArray(new Exports[0]))
                .opens(opens.toArray(new Opens[0]))
                .provides(provides.toArray(new Provides[0]))
                .uses(uses)
                .packages(packages)
                .version(version)
                .build(hashCode);
    }

    private static String[] from(String[] line, int start) {
        return Arrays.copyOfRange(line, start, line.length);
    }

    private static Set<Requires.Modifier> modifiers(Set<String> names) {
        Set<Requires.Modifier> modifiers = new HashSet<>();
        for (Requires.Modifier modifier : Requires.Modifier.values()) {
            if (names.contains(modifier.name())) {
                modifiers.add(modifier);
            }
        }
        return Set.copyOf(modifiers);
    }
}
