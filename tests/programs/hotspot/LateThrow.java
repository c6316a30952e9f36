import org.vmmagic.pragma.NoInline;

// A callee that first throws after its caller was compiled.
public class LateThrow {
    @NoInline static int parse(int i) { if (i > 15_000 && i % 50 == 0) throw new IllegalStateException(); return i; }
    static int fallback(int i) { return i / 2 + i / 3; }
    static int careful(int i) { try { return parse(i); } catch (IllegalStateException e) { return fallback(i); } }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += careful(i);
        System.out.println(sum);
    }
}
