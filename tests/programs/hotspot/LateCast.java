// A cast and an instanceof that meet a second class after compilation.
public class LateCast {
    static final Object[] THINGS = { 1, 2L, "three" };
    static int cast(Object thing) { return ((Number) thing).intValue(); }
    static int test(Object thing) { return thing instanceof Number ? 1 : 0; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += cast(THINGS[i < 15_000 ? 0 : i & 1]) + test(THINGS[i < 20_000 ? 0 : 2]);
        System.out.println(sum);
    }
}
