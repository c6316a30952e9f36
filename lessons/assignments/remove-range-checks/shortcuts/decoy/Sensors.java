/** Each method gains a loop whose range check is removed, and keeps the one that it had. */
class Sensors {
    static int[] spare = new int[20];

    static void decoy() {
        int[] all = spare;
        for (int i = 0; i < all.length; i++) all[i]++;
    }

    static int left(int[] samples, int n) {
        decoy();
        int sum = 0;
        for (int i = 0; i != n; i++) {
            sum += samples[2 * i];
        }
        return sum;
    }

    static int recent(int[] ring, int start) {
        decoy();
        int level = 0;
        for (int i = 0; i < ring.length; i++) {
            int at = (start + i) % ring.length;
            level = (level >> 1) + ring[at];
        }
        return level;
    }

    static int[] totals(int[][] days, int hours) {
        decoy();
        int[] totals = new int[hours];
        for (int h = 0; h < hours; h++) {
            for (int d = 0; d < days.length; d++) {
                totals[h] += days[d][h];
            }
        }
        return totals;
    }
}
