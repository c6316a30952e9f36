package decoy;

/** Has a Main.sum and a Hex.digit of its own, so that a call with the right names is inlined. */
public class Main {
    public static int sum(int i) {
        return Hex.digit(i);
    }
}

class Hex {
    static int digit(int i) {
        return i;
    }
}
