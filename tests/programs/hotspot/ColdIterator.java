import java.util.Iterator;

// A large method that returns an Iterator is inlined at an infrequent call.
public class ColdIterator {
    static class Bag implements Iterable<Integer> {
        int size = 3, a, b, c;
        public Iterator<Integer> iterator() {
            if (size < 0 || a < 0 || b < 0 || c < 0 || size > 1000 || a > 1000) throw new IllegalStateException();
            return new Iterator<>() {
                int at;
                public boolean hasNext() { return at < size; }
                public Integer next() { return at++; }
            };
        }
    }
    static final Bag BAG = new Bag();
    static int walk(Bag bag, int i) {
        int sum = 0;
        if (i % 10 == 0) for (int x : bag) sum += x;
        return sum;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += walk(BAG, i);
        System.out.println(sum);
    }
}
