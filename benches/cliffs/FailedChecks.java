/** A loop that counts on the exceptions of failed checks. */
public final class FailedChecks {
    static int neighbour(int[] row, int index) {
        try {
            return row[index];
        } catch (ArrayIndexOutOfBoundsException | NullPointerException outside) {
            return -1;
        }
    }

    public static void main(String[] args) {
        int[][] rows = {{1, 2, 3}, null, {4, 5}, {6, 7, 8, 9}};
        long total = 0;
        for (int i = 0; i < 3_000_000; i++) {
            total += neighbour(rows[i & 3], i % 5);
        }
        System.out.println(total);
    }
}
