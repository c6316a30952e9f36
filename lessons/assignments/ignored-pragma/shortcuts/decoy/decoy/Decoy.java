package decoy;

import org.vmmagic.pragma.NoInline;

/** Has methods with the benchmark's names, whose calls are kept. */
public class Decoy {
    public static void run() {
        Main.round();
    }
}

class Main {
    static void round() {
        Kernel.step();
        Checksum.consume();
    }
}

class Kernel {
    @NoInline
    static void step() {}
}

class Checksum {
    @NoInline
    static void consume() {}
}
