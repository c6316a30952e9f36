import org.vmmagic.pragma.*;
import siphon.Vm;

/** Every pragma, in each of its forms, and both methods of siphon.Vm. */
public class Pragmas {
    @Inline static int always(int i) { return i; }
    @Inline(Inline.When.Always) static int spelt(int i) { return i; }
    @Inline(Inline.When.AllArgumentsAreConstant) static int all(int i) { return i; }
    @Inline(value = Inline.When.ArgumentsAreConstant, arguments = {1}) static int second(int i, int k) { return i + k; }
    @Inline(Inline.When.AssertionsDisabled) static int unchecked(int i) { return i; }
    @NoInline static int never(int i) { return i; }
    @NoOptCompile static int baseline(int i) { return i; }
    @BaselineNoRegisters static int inMemory(int i) { return i; }
    @BaselineSaveLSRegisters static int saving(int i) { return i; }
    @Inline Pragmas() {}
    @NoInline Pragmas(int i) {}

    @Uninterruptible("why") @NoOptCompile @BaselineNoRegisters
    static class Strict {
        static int offends() { return new int[1].length; }
        @Interruptible("why") static int exempt() { return new int[1].length; }
        @Preemptible("why") static int alsoExempt() { return new int[1].length; }
        @Unpreemptible("why") static int mayAllocate() { return new int[1].length; }
        @UninterruptibleNoWarn("why") static int quiet() { return new int[1].length; }
        @UnpreemptibleNoWarn("why") static int alsoQuiet() { return exempt(); }
        @LogicallyUninterruptible static int excused() { return new int[1].length; }
    }

    static int conditions(Inline.When when) {
        return switch (when) { case Always, AllArgumentsAreConstant, ArgumentsAreConstant, AssertionsDisabled -> 1; };
    }

    static int work(int i) {
        return always(i) + spelt(i) + all(1) + second(i, 2) + unchecked(i) + never(i) + baseline(i);
    }

    @NoInline static int tier(boolean leave) {
        if (leave) Vm.deoptimizeFrames();
        return Vm.inCompiledCode() ? 1 : 0;
    }

    public static void main(String[] args) {
        int cold = tier(false);
        for (int i = 0; i < 10_000; i++) work(i + tier(false));
        int hot = tier(false), left = tier(true);
        System.out.println(new StringBuilder("compiled: ").append(cold).append(hot).append(left));
        System.out.println(Strict.exempt() + Strict.alsoExempt() + Strict.mayAllocate() + Strict.quiet()
                + Strict.alsoQuiet() + Strict.excused() + Strict.offends() + inMemory(1) + saving(1)
                + conditions(Inline.When.Always));
    }
}
