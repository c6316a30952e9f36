import java.util.stream.IntStream;

// A stream.
public class Piped {
    static int squares(int n) { return IntStream.range(0, n).filter(x -> x % 2 == 0).map(x -> x * x).sum(); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 12_000; i++) sum += squares(i & 7);
        System.out.println(sum);
    }
}
