import java.util.*;

// A for-each loop over an ArrayList.
public class ListSum {
    static final List<Integer> LIST = new ArrayList<>(List.of(1, 2, 3, 4, 5));
    static int sum(List<Integer> list) { int sum = 0; for (int x : list) sum += x; return sum; }
    static int indexed(List<Integer> list) { int sum = 0; for (int i = 0; i < list.size(); i++) sum += list.get(i); return sum; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 10_000; i++) sum += sum(LIST) + indexed(LIST);
        System.out.println(sum);
    }
}
