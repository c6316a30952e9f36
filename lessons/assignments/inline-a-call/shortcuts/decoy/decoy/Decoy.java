package decoy;

/** Has a Main.sum and a Hex.digit of its own, so that a call with the right names is inlined. */
public class Decoy {
    public static int run(int i) {
        return Main.sum(i);
    }
}

class Main {
    static int sum(int i) {
        return Hex.digit(i);
    }
}

class Hex {
    static int digit(int i) {
        return i;
    }
}
