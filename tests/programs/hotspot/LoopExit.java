// A compiled loop ends, and another follows it.
public class LoopExit {
    static int mix(int x) { return x * 31 + (x >>> 3); }

    public static void main(String[] args) {
        long first = 0;
        for (int i = 0; i < 200_000; i++) first += mix(i);
        System.out.println(first);
        long sum = 0;
        for (int i = 0; i < 200_000; i++) sum += mix(-i);
        System.out.println(sum);
    }
}
