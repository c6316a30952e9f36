class Robot {
    Vec position = new Vec(0, 0);

    /** Makes each move in turn. */
    void walk(int[] xs, int[] ys) {
        for (int i = 0; i < xs.length; i++) {
            Vec move = new Vec(xs[i], ys[i]);
            position = position.plus(move);
        }
    }

    /**
     * Adds up the distances to some places, and
     * warns of each place that is very near.
     */
    int scan(int[] xs, int[] ys) {
        int sum = 0;
        for (int i = 0; i < xs.length; i++) {
            Vec place = new Vec(xs[i], ys[i]);
            Vec gap = place.minus(position);
            if (gap.length() < 12) Log.warn(place);
            sum += gap.length();
        }
        return sum;
    }

    /** Counts the places that are within reach. */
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
