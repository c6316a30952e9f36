import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The collections, holding boxed numbers. */
public final class Boxed implements Harness.Workload {
    public long round() {
        List<Integer> list = new ArrayList<>();
        Map<Integer, Integer> counts = new HashMap<>();
        for (int i = 0; i < 20_000; i++) {
            int key = i * 7919 % 5003;
            list.add(key);
            counts.put(key, counts.getOrDefault(key, 0) + 1);
        }
        list.sort(null);
        TreeMap<Integer, Integer> sorted = new TreeMap<>(counts);
        ArrayDeque<Integer> window = new ArrayDeque<>();
        long total = 0;
        for (int key : list) {
            window.addLast(sorted.get(key) * key);
            if (window.size() > 100) {
                total += window.removeFirst();
            }
        }
        return total;
    }
}
