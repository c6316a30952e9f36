import org.vmmagic.pragma.NoInline;

/** Sums up what it is told. It is locked. */
class Log {
    static int digest;

    @NoInline
    static void warn(Vec place) {
        digest = digest * 31 + place.x();
        digest = digest * 31 + place.y();
    }
}
