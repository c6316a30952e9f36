import java.util.Optional;

// Optional.
public class Maybe {
    static Optional<Integer> find(int i) { return i % 3 == 0 ? Optional.empty() : Optional.of(i); }
    static int work(int i) { return find(i).map(x -> x + 1).orElse(0); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
