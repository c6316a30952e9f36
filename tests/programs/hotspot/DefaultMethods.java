// Default methods, which call back into the class.
public class DefaultMethods {
    interface Sized {
        int size();
        default boolean isEmpty() { return size() == 0; }
        static int weight(Sized sized) { return sized.isEmpty() ? 0 : 1; }
    }
    record Box(int size) implements Sized {}
    record Nothing() implements Sized { public int size() { return 0; } }
    static int work(int i) { return Sized.weight(i % 3 == 0 ? new Nothing() : new Box(i & 3)); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
