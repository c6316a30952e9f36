public class Calls {
    static double mix(int a, long b, double c) {
        double sum = a + b + c;
        return sum;
    }

    public static void main(String[] args) {
        int apples = 7;
        long stars = 1L << 40;
        double result = 100 + mix(apples, stars, 0.5);
        System.out.println(result);
    }
}
