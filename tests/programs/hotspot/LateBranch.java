// Branches that are first taken after compilation, on an int, a long and a double.
public class LateBranch {
    static int onInt(int x) { return x > 10_000 ? x / 3 : x; }
    static int onLong(long x) { return x > 14_000L ? 1 : 2; }
    static int onDouble(double x) { return x > 18_000.5 ? 3 : 4; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += onInt(i) + onLong(i) + onDouble(i);
        System.out.println(sum);
    }
}
