/** Loops over arrays: a sieve, a quicksort and an edit distance. */
public final class ArrayLoops implements Harness.Workload {
    static int countPrimes(int limit) {
        boolean[] composite = new boolean[limit];
        int count = 0;
        for (int i = 2; i < limit; i++) {
            if (!composite[i]) {
                count++;
                for (int multiple = 2 * i; multiple < limit; multiple += i) {
                    composite[multiple] = true;
                }
            }
        }
        return count;
    }

    static void sort(int[] values, int low, int high) {
        while (low < high) {
            int pivot = values[(low + high) >>> 1];
            int i = low;
            int j = high;
            while (i <= j) {
                while (values[i] < pivot) i++;
                while (values[j] > pivot) j--;
                if (i <= j) {
                    int swapped = values[i];
                    values[i++] = values[j];
                    values[j--] = swapped;
                }
            }
            sort(values, low, j);
            low = i;
        }
    }

    static int editDistance(int[] values, int length) {
        int[][] table = new int[length + 1][length + 1];
        for (int i = 0; i <= length; i++) {
            for (int j = 0; j <= length; j++) {
                if (i == 0 || j == 0) {
                    table[i][j] = i + j;
                } else {
                    int change = (values[i] & 3) == (values[length + j] & 3) ? 0 : 1;
                    table[i][j] = Math.min(table[i - 1][j - 1] + change, 1 + Math.min(table[i - 1][j], table[i][j - 1]));
                }
            }
        }
        return table[length][length];
    }

    public long round() {
        int[] values = new int[40_000];
        int seed = 1;
        for (int i = 0; i < values.length; i++) {
            seed = seed * 1103515245 + 12345;
            values[i] = seed >>> 8;
        }
        int distance = editDistance(values, 500);
        sort(values, 0, values.length - 1);
        return countPrimes(500_000) + distance + values[values.length / 3];
    }
}
