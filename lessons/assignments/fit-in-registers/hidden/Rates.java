import org.vmmagic.pragma.NoInline;

/** Other rates. Working out a tax makes a bill of its own, which overwrites whatever `bill` has left in a field. */
class Rates {
    static boolean isNested;

    @NoInline
    static int tax(int net) {
        return net / 7 + fee();
    }

    @NoInline
    static int postage(int grams) {
        return grams / 64 + fee();
    }

    static int fee() {
        if (isNested) return 0;
        isNested = true;
        int fee = Shop.bill(3, 1, 0);
        isNested = false;
        return fee;
    }
}
