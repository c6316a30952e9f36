class Signal {
    /** Mixes samples into one number. */
    @org.vmmagic.pragma.Inline
    static long sign(
            int mode, int[] samples, int turns) {
        int band = 16;
        return samples.length + switch (mode) {
            case 0 -> samples[255];
            default -> {
                int mix = mode;
                for (int i = 0; i < turns; i++) {
                    mix += samples[i & 255];
                    mix ^= mix / band + i % band;
                    mix += mix % band;
                }
                yield mix;
            }
        };
    }
}
