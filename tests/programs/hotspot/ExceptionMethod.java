// The methods of an exception are inlined only into the compiled method itself.
public class ExceptionMethod {
    static class Oops extends RuntimeException {
        Oops() { super("oops", null, false, false); }
        int code() { return 1; }
    }
    static int check(int i) { if (i % 3 == 0) throw new Oops(); return i; }
    static int safe(int i) { try { return check(i); } catch (Oops oops) { return oops.code(); } }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += safe(i);
        System.out.println(sum);
    }
}
