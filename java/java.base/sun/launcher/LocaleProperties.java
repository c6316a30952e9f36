package sun.launcher;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import jdk.internal.misc.Unsafe;
import jdk.internal.util.StaticProperty;
import sun.util.locale.BaseLocale;

/** Works out the default locales again, since the library did so while it booted, before it had a run's properties. */
final class LocaleProperties {
    private LocaleProperties() {}

    static boolean includes(String property) {
        for (String part : new String[] {"language", "script", "country", "region", "variant", "extensions"}) {
            if (property.startsWith("user.") && property.startsWith(part, "user.".length())) {
                return true;
            }
        }
        return property.equals("java.locale.useOldISOCodes");
    }

    static void apply() throws ReflectiveOperationException {
        if (Boolean.getBoolean("java.locale.useOldISOCodes")) {
            Unsafe unsafe = Unsafe.getUnsafe();
            unsafe.putBoolean(BaseLocale.class, unsafe.staticFieldOffset(BaseLocale.class.getDeclaredField("OLD_ISO_CODES")), true);
        }
        // The old user.region is a country, a variant or both, and wins over the properties that came after it.
        String region = System.getProperty("user.region", "");
        String[] parts = region.concat(region.contains("_") ? "" : "_").split("_", 2);
        Launcher.setStatic(StaticProperty.class, "USER_REGION", region);
        copy("language", System.getProperty("user.language"));
        copy("script", region.isEmpty() ? System.getProperty("user.script", "") : "");
        copy("country", region.isEmpty() ? System.getProperty("user.country") : parts[0]);
        copy("variant", region.isEmpty() ? System.getProperty("user.variant", "") : parts[1]);
        copy("extensions", System.getProperty("user.extensions", ""));

        Locale.setDefault((Locale) initDefault().invoke(null));
        for (Locale.Category category : Locale.Category.values()) {
            Locale.setDefault(category, (Locale) initDefault(Locale.Category.class).invoke(null, category));
        }
    }

    /** Sets the library's copies of one part of a locale: in general, and for each category. */
    private static void copy(String part, String value) throws NoSuchFieldException {
        for (String category : List.of("", ".display", ".format")) {
            String property = "user." + part + category;
            String field = property.replace('.', '_').toUpperCase(Locale.ROOT);
            Launcher.setStatic(StaticProperty.class, field, category.isEmpty() ? value : System.getProperty(property, value));
        }
    }

    private static Method initDefault(Class<?>... parameters) throws NoSuchMethodException {
        Method method = Locale.class.getDeclaredMethod("initDefault", parameters);
        method.setAccessible(true);
        return method;
    }
}
