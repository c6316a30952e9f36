// A callee is discarded, freed and compiled again, while the caller that was emitted beside it stays.
import org.vmmagic.pragma.NoInline;

public class ReplacedCallee {
    @NoInline
    static int callee(int phase, int x) {
        if (phase == 1) return x + 1;
        if (phase == 2) return x * 2;
        if (phase == 3) return x - 3;
        return x;
    }

    @NoInline
    static int caller(int phase, int x) {
        return callee(phase, x) + 1;
    }

    public static void main(String[] args) {
        for (int phase = 0; phase < 4; phase++) {
            long sum = caller(phase, 0);
            System.gc();
            for (int x = 0; x < 20_000; x++) sum += caller(phase, x);
            System.out.println(sum);
        }
    }
}
