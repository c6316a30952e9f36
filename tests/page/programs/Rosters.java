import java.util.*;

public class Rosters {
    static int depth(int n) { return n < 2 ? n : depth(n - 1) + depth(n - 2); }

    static long total(List<Integer> marks) {
        long sum = 0;
        for (int i = 0; i < marks.size(); i++) {
            sum += marks.get(i);
        }
        return sum;
    }

    public static void main(String[] args) {
        List<Integer> marks = new LinkedList<>();
        for (int i = 0; i < 7000; i++) marks.add(i);
        byte[] scratch = new byte[2_000_000];
        System.out.println(depth(21) + total(marks) + scratch.length);
    }
}
