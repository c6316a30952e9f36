import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.vmmagic.pragma.NoInline;
import org.vmmagic.pragma.NoOptCompile;

public class Namesakes {
    interface Tool { int use(); }
    static class Pin implements Tool { public int use() { return 1; } }
    static class Saw implements Tool { int k = 2; public int use() { int a = k * 5 + 3; a ^= a >>> 2; a += k * 9; a ^= a << 3; a -= k / 7; return a; } }
    static class Axe implements Tool { public int use() { return 3; } }

    static int twice(int x) { return 2 * x; }
    @NoInline static int twice(long x) { return 2 * (int) x; }
    static int pair(int i) { return twice(i) + twice((long) i); }
    static int seldom(Tool tool, int i) { return i % 10 == 0 ? tool.use() : 0; }
    static int third(Tool tool) { return tool.use(); }
    static int either(IntUnaryOperator op, int i) { return op.applyAsInt(i); }
    static int first(List<Integer> list) { return list.get(0); }
    static int fold(int d) {
        if (d % 5 > 2)
            return d * 7;
        return d - 1;
    }

    @NoOptCompile
    public static void main(String[] args) {
        Tool pin = new Pin(), saw = new Saw(), axe = new Axe();
        IntUnaryOperator up = x -> x + 1, down = x -> x - 1;
        List<Integer> list = new ArrayList<>(List.of(4));
        int n = third(pin) + third(saw);
        for (int i = 0; i < 20_000; i++) {
            n += pair(i) + seldom(i % 30 == 0 ? saw : pin, i) + third(axe);
            n += either(i % 2 == 0 ? up : down, i) + first(list) + fold(i);
        }
        System.out.println(n);
    }
}
