class Twice {
    @org.vmmagic.pragma.NoInline
    static int of(int i) {
        return 2 * i;
    }
}
