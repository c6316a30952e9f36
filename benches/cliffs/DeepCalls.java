/** Recursion that goes thousands of frames down and comes back, over and over. */
public final class DeepCalls {
    static int height(int remaining) {
        return remaining == 0 ? 0 : height(remaining - 1) + 1;
    }

    public static void main(String[] args) {
        long total = 0;
        for (int turn = 0; turn < 20_000; turn++) {
            total += height(9000 + turn % 7);
        }
        System.out.println(total);
    }
}
