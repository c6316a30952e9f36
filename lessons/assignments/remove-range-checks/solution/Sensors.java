class Sensors {
    /**
     * Samples come in pairs, left then right. Adds
     * up the left ones of the first n pairs.
     */
    static int left(int[] samples, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            sum += samples[2 * i];
        }
        return sum;
    }

    /**
     * Goes once round a ring, from its oldest
     * sample at start. Later samples count more.
     */
    static int recent(int[] ring, int start) {
        int level = 0;
        for (int i = start; i < ring.length; i++) {
            level = (level >> 1) + ring[i];
        }
        for (int i = 0; i < start; i++) {
            level = (level >> 1) + ring[i];
        }
        return level;
    }

    /**
     * Each day has a sample for each hour. Returns
     * each hour's total over all the days.
     */
    static int[] totals(int[][] days, int hours) {
        int[] totals = new int[hours];
        for (int d = 0; d < days.length; d++) {
            for (int h = 0; h < hours; h++) {
                totals[h] += days[d][h];
            }
        }
        return totals;
    }
}
