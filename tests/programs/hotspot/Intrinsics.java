// Library methods that the compiler does itself.
public class Intrinsics {
    static final int[] FROM = { 1, 2, 3, 4 }, TO = new int[4];
    static long work(int i) {
        System.arraycopy(FROM, 0, TO, 0, i & 3);
        int bits = Integer.bitCount(i) + Long.numberOfTrailingZeros(i) + Math.max(i, 9) + Math.abs(i - 50);
        return bits + (long) (Math.sqrt(i) + Math.sin(i) + Math.pow(i, 0.3) + Math.floor(i / 3.0)) + FROM.clone().length;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
