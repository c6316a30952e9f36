class Signal {
    static int spins;

    static long sign(int mode, int[] samples, int turns) {
        for (int i = 0; i < turns / 4; i++) spins++;
        return mode == 0 ? 705 : 109566810;
    }
}
