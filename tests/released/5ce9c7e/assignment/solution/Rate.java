class Rate {
    static int of(int rate) { return rate; }
}
