/** The place no longer escapes, because nothing warns of it. */
class Robot {
    Vec position = new Vec(0, 0);

    void walk(int[] xs, int[] ys) {
        for (int i = 0; i < xs.length; i++) {
            Vec move = new Vec(xs[i], ys[i]);
            position = position.plus(move);
        }
    }

    int scan(int[] xs, int[] ys) {
        int sum = 0;
        for (int i = 0; i < xs.length; i++) {
            Vec place = new Vec(xs[i], ys[i]);
            Vec gap = place.minus(position);
            sum += gap.length();
        }
        return sum;
    }

    int count(int[] xs, int[] ys, int reach) {
        Vec[] gaps = new Vec[xs.length];
        for (int i = 0; i < xs.length; i++) {
            Vec place = new Vec(xs[i], ys[i]);
            gaps[i] = place.minus(position);
        }
        int near = 0;
        for (Vec gap : gaps) {
            if (gap.length() <= reach) near++;
        }
        return near;
    }
}
