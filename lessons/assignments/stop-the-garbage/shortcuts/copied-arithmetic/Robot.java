/** It does without Vec's methods, and so needs no escape analysis. */
class Robot {
    Vec position = new Vec(0, 0);

    void walk(int[] xs, int[] ys) {
        int x = position.x(), y = position.y();
        for (int i = 0; i < xs.length; i++) {
            x += xs[i];
            y += ys[i];
        }
        position = new Vec(x, y);
    }

    int scan(int[] xs, int[] ys) {
        int sum = 0;
        for (int i = 0; i < xs.length; i++) {
            int gap = gap(xs[i], ys[i]);
            if (gap < 12) Log.warn(new Vec(xs[i], ys[i]));
            sum += gap;
        }
        return sum;
    }

    int count(int[] xs, int[] ys, int reach) {
        int near = 0;
        for (int i = 0; i < xs.length; i++) {
            if (gap(xs[i], ys[i]) <= reach) near++;
        }
        return near;
    }

    int gap(int x, int y) {
        return Math.abs(x - position.x()) + Math.abs(y - position.y());
    }
}
