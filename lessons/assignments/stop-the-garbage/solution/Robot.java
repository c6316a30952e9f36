class Robot {
    Vec position = new Vec(0, 0);

    /** Makes each move in turn. */
    void walk(int[] xs, int[] ys) {
        Vec here = position;
        for (int i = 0; i < xs.length; i++) {
            Vec move = new Vec(xs[i], ys[i]);
            here = here.plus(move);
        }
        position = here;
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
            if (gap.length() < 12) {
                Log.warn(new Vec(xs[i], ys[i]));
            }
            sum += gap.length();
        }
        return sum;
    }

    /** Counts the places that are within reach. */
    int count(int[] xs, int[] ys, int reach) {
        int near = 0;
        for (int i = 0; i < xs.length; i++) {
            Vec place = new Vec(xs[i], ys[i]);
            Vec gap = place.minus(position);
            if (gap.length() <= reach) near++;
        }
        return near;
    }
}
