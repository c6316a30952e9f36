/** The methods of {@code Math} that a processor has an instruction or a few for, and the remainder of doubles. */
public final class Rounding {
    public static void main(String[] args) {
        double sum = 0;
        long rounded = 0;
        for (int i = 1; i < 30_000_000; i++) {
            double x = i * 0.37;
            rounded += Math.round(x) + Math.round((float) x);
            sum += Math.rint(x) % 360.0 + Math.fma(x, 0.3, 1.5) + Math.sqrt(Math.pow(x, 2));
        }
        System.out.println(sum + " " + rounded);
    }
}
