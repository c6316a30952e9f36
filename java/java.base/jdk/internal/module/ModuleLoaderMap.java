package jdk.internal.module;

import java.lang.module.Configuration;
import java.util.Set;
import java.util.function.Function;

/**
 * Stands in for the JDK's class of this name, and gives every system module to the boot loader. The VM then takes
 * javac's classes straight from the packs, where the app loader would copy each through the Java heap.
 */
public final class ModuleLoaderMap implements Function<String, ClassLoader> {
    private ModuleLoaderMap() {}

    @Override
    public ClassLoader apply(String module) {
        return null;
    }

    static Function<String, ClassLoader> mappingFunction(Configuration configuration) {
        return new ModuleLoaderMap();
    }

    public static boolean isBuiltinMapper(Function<String, ClassLoader> function) {
        return function instanceof ModuleLoaderMap;
    }

    public static Set<String> nativeAccessModules() {
        return Set.of("java.base", "jdk.compiler");
    }
}
