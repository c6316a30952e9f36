class Maths {
    static long square(long x) {
        return x * x;
    }
}
