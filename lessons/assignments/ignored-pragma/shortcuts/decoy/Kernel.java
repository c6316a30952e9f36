class Kernel {
    static {
        for (int i = 0; i < 6_000; i++) {
            decoy.Decoy.run();
        }
    }

    static int step(int state) {
        return state * 31 + 7;
    }
}
