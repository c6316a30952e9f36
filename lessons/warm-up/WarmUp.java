import org.vmmagic.pragma.NoOptCompile;
import siphon.Vm;

public class WarmUp {
    static boolean compiled;

    static int often(int x) {
        compiled = Vm.inCompiledCode();
        return x * x + 1;
    }

    static int once(int x) {
        return x - 1;
    }

    @NoOptCompile
    public static void main(String[] args) {
        int calls = once(1);
        while (!compiled && calls < 100_000) often(calls++);
        IO.println("compiled after " + calls + " calls");
    }
}
