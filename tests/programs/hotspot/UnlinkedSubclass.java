import org.vmmagic.pragma.NoInline;

// A subclass that only the verifier has loaded is enough to need a guard.
public class UnlinkedSubclass {
    abstract static class Shape { abstract int area(); }
    static class Square extends Shape { int area() { return 4; } }
    static class Circle extends Shape { int area() { return 3; } }
    @NoInline static Shape pick(int i) { if (i < 20_000) return new Square(); return new Circle(); }
    static int total(int i) { return 1 + pick(i).area(); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 40_000; i++) sum += total(i);
        System.out.println(sum);
    }
}
