import org.vmmagic.pragma.*;

// Each pragma that has a CompileCommand.
public class Pragmas {
    @Inline static int huge(int x) {
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77; x = x * 31 + 77;
        return x;
    }
    @NoInline static int kept(int x) { return x + 1; }
    static int kept(long x) { return (int) x + 2; }
    @NoOptCompile static int slow(int x) { return x + 3; }
    static int work(int i) { return huge(i) + kept(i) + kept((long) i) + slow(i); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
