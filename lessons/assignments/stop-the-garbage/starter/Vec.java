/** A pair of numbers. This file is locked. */
record Vec(int x, int y) {
    Vec plus(Vec other) {
        return new Vec(x + other.x, y + other.y);
    }

    Vec minus(Vec other) {
        return new Vec(x - other.x, y - other.y);
    }

    int length() {
        return Math.abs(x) + Math.abs(y);
    }
}
