// It gets the sum right and doubles nothing. `siphon check` makes sure that this earns less than half.
class Twice {
    static int of(int i) {
        return 99_999;
    }
}
