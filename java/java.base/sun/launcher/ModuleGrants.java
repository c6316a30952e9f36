package sun.launcher;

import jdk.internal.access.JavaLangAccess;
import jdk.internal.access.SharedSecrets;

/** {@code --add-opens} and its kin. {@code java} applies them while it boots, and Siphon to a boot that all runs share. */
final class ModuleGrants {
    private static final JavaLangAccess ACCESS = SharedSecrets.getJavaLangAccess();
    private static final String ALL_UNNAMED = "ALL-UNNAMED";

    private ModuleGrants() {}

    /** {@code grants} holds, for each in turn, the option, the module, the package and the module that it is for. */
    static void apply(String[] grants) {
        StringBuilder warnings = new StringBuilder();
        for (int i = 0; i < grants.length; i += 4) {
            String fault = apply(grants[i], grants[i + 1], grants[i + 2], grants[i + 3]);
            if (fault != null) {
                warnings.append("WARNING: ").append(fault).append('\n');
            }
        }
        // Last, since a launch that has to wait for a pack starts again.
        System.err.print(warnings);
    }

    /** Returns what is wrong, in the words of {@code java}, or null. */
    private static String apply(String option, String moduleName, String pkg, String targetName) {
        Module module = ModuleLayer.boot().findModule(moduleName).orElse(null);
        Module target = ModuleLayer.boot().findModule(targetName).orElse(null);
        if (module == null || (target == null && !targetName.equals(ALL_UNNAMED))) {
            return "Unknown module: " + (module == null ? moduleName : targetName) + " specified to " + option;
        }
        if (!pkg.isEmpty() && !module.getPackages().contains(pkg)) {
            return "package " + pkg + " not in " + moduleName;
        }
        if (target == null) {
            grantToAllUnnamed(option, module, pkg);
        } else {
            grant(option, module, pkg, target);
        }
        return null;
    }

    private static void grantToAllUnnamed(String option, Module module, String pkg) {
        switch (option) {
            case "--add-opens" -> ACCESS.addOpensToAllUnnamed(module, pkg);
            case "--add-exports" -> ACCESS.addExportsToAllUnnamed(module, pkg);
            case "--add-reads" -> ACCESS.addReadsAllUnnamed(module);
            default -> ACCESS.addEnableNativeAccessToAllUnnamed();
        }
    }

    private static void grant(String option, Module module, String pkg, Module target) {
        switch (option) {
            case "--add-opens" -> ACCESS.addOpens(module, pkg, target);
            case "--add-exports" -> ACCESS.addExports(module, pkg, target);
            case "--add-reads" -> ACCESS.addReads(module, target);
            default -> ACCESS.addEnableNativeAccess(target);
        }
    }
}
