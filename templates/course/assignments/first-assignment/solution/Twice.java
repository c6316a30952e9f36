class Twice {
    static int of(int i) {
        return 2 * i;
    }
}
