class Rate {
    @org.vmmagic.pragma.NoInline
    static int of(int rate) { return rate; }
}
