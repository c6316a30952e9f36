class Signal {
    /** Mixes samples into one number. */
    static long sign(
            int mode, int[] samples, int turns) {
        // OSR code never sees this line, so javac must put the 16 into the loop.
        final int band = 16;
        // Nothing waits on the operand stack while the loop runs.
        int result = switch (mode) {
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
        return samples.length + result;
    }
}
