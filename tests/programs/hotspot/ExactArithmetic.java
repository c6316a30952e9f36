import java.util.Arrays;

// More intrinsics, which Java could do for itself.
public class ExactArithmetic {
    static final int[] DATA = { 1, 2, 3, 4 };
    static long work(int i) {
        long sum = Math.addExact(i, 7) + Math.multiplyExact(i, 3) + Math.floorMod(i, 7) + Integer.reverseBytes(i);
        return sum + Integer.rotateLeft(i, 3) + Integer.compare(i, 99) + Arrays.copyOf(DATA, 2).length + Math.round(i * 0.3);
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
