public class LongLoop {
    public static void main(String[] args) {
        long total = 0;
        double mean = 0.25;
        int[] digits = new int[10];
        for (int i = 0; i < 200_000; i++) {
            total += i;
            mean += 1.5;
            digits[i % 10]++;
        }
        System.out.println(total+" "+mean+" "+digits[7]);
    }
}
