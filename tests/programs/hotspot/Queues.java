import java.util.*;

// A deque and a priority queue.
public class Queues {
    static final ArrayDeque<Integer> DEQUE = new ArrayDeque<>();
    static final PriorityQueue<Integer> HEAP = new PriorityQueue<>();
    static int work(int i) { DEQUE.addLast(i); HEAP.add(i * 31 % 101); return i < 10 ? 0 : DEQUE.pollFirst() + HEAP.poll(); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
