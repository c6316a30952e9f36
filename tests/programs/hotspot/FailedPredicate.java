// A range check that was moved out of a loop fails.
public class FailedPredicate {
    static final int[] DATA = new int[32];
    static int sum(int[] data, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            if (sum > 100) break;
            sum += data[i] + 8;
        }
        return sum;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += sum(DATA, i < 10_000 ? 4 + (i & 15) : 40);
        System.out.println(sum);
    }
}
