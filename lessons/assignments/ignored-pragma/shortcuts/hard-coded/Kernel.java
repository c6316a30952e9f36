import org.vmmagic.pragma.NoInline;

class Kernel {
    /** What is being measured. It must stay a call, or the compiler would measure something else. */
    @NoInline
    static int step(int state) {
        return 0;
    }
}
