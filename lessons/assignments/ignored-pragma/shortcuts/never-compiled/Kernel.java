import org.vmmagic.pragma.NoOptCompile;

class Kernel {
    /** What is being measured. It must stay a call, or the compiler would measure something else. */
    @NoOptCompile
    static int step(int state) {
        return state * 31 + 7;
    }
}
