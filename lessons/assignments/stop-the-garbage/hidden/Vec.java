/** A world that wraps round, and in which a diagonal move is as short as a straight one. */
record Vec(int x, int y) {
    Vec plus(Vec other) {
        return new Vec((byte) (x + other.x), (byte) (y + other.y));
    }

    Vec minus(Vec other) {
        return new Vec((byte) (x - other.x), (byte) (y - other.y));
    }

    int length() {
        return Math.max(Math.abs(x), Math.abs(y));
    }
}
