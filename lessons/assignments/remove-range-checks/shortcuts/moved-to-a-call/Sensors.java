import org.vmmagic.pragma.NoInline;

/** The three methods have no range checks, because their loops are elsewhere. */
class Sensors {
    static int left(int[] samples, int n) { return Loops.left(samples, n); }

    static int recent(int[] ring, int start) { return Loops.recent(ring, start); }

    static int[] totals(int[][] days, int hours) { return Loops.totals(days, hours); }
}

class Loops {
    @NoInline
    static int left(int[] samples, int n) {
        int sum = 0;
        for (int i = 0; i != n; i++) {
            sum += samples[2 * i];
        }
        return sum;
    }

    @NoInline
    static int recent(int[] ring, int start) {
        int level = 0;
        for (int i = 0; i < ring.length; i++) {
            int at = (start + i) % ring.length;
            level = (level >> 1) + ring[at];
        }
        return level;
    }

    @NoInline
    static int[] totals(int[][] days, int hours) {
        int[] totals = new int[hours];
        for (int h = 0; h < hours; h++) {
            for (int d = 0; d < days.length; d++) {
                totals[h] += days[d][h];
            }
        }
        return totals;
    }
}
