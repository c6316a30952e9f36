import java.util.*;

// Counting in a HashMap.
public class WordCount {
    static final Map<Integer, Integer> COUNTS = new HashMap<>();
    static int count(int key) { Integer old = COUNTS.get(key); COUNTS.put(key, old == null ? 1 : old + 1); return 1; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += count(i % 1000);
        System.out.println(sum);
    }
}
