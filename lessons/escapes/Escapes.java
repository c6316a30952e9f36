import org.vmmagic.pragma.NoInline;

public class Escapes {
    record Point(int x, int y) {}

    static Point last;

    static int stored(int i) {
        Point p = new Point(i, 1);
        if (i % 100 == 0) last = p;
        return p.x + p.y;
    }

    static Point make(int i) {
        return new Point(i, 3);
    }

    static int unpacked(int i) {
        Point p = make(i);
        return p.x + p.y;
    }

    @NoInline
    static int sum(Point p) { return p.x + p.y; }

    static int passed(int i) {
        return sum(new Point(i, 2));
    }

    static int locked(int i) {
        Tally tally = new Tally();
        tally.add(i);
        return tally.n;
    }

    static class Tally {
        int n;

        synchronized void add(int i) { n += i; }
    }

    public static void main(String[] args) {
        int total = 0;
        for (int i = 0; i < 8000; i++) {
            total += make(i).y + unpacked(i);
            total += stored(i) + passed(i);
            total += locked(i);
        }
        System.out.println(total);
    }
}
