import org.vmmagic.pragma.NoInline;

/** Rates that may change. This file is locked. */
class Rates {
    @NoInline
    static int tax(int net) { return net / 5; }

    @NoInline
    static int postage(int grams) {
        return 3 + grams / 100;
    }
}
