import org.vmmagic.pragma.NoInline;

// An interface with one implementor gets a guard, which the second one fails.
public class SecondShape {
    interface Shape { long area(); }
    record Square(int side) implements Shape { public long area() { return (long) side * side; } }
    record Strip(int length) implements Shape { public long area() { return length; } }
    @NoInline static Shape pick(int i) { return i < 150_000 ? new Square(i % 10) : new Strip(i % 10); }
    static long total(int i) { return 1000 + pick(i).area(); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 400_000; i++) sum += total(i);
        System.out.println(sum);
    }
}
