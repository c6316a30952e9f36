// A callee that often throws is inlined although its call is infrequent.
public class ManyThrows {
    static final RuntimeException STOP = new RuntimeException("stop");
    static int fussy(int x) {
        if (x % 3 != 0) throw STOP;
        return x / 3 + x / 5 + x / 7 + x / 11 + x / 13 + x / 17 + x / 19 + x / 23;
    }
    static int work(int i) { try { return i % 5 == 0 ? fussy(i) : i; } catch (RuntimeException e) { return -1; } }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
