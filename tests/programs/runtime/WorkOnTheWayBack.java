// Nearly all of the work comes after the last call has been made, where there is no method entry and no back edge.
public class WorkOnTheWayBack {
    static final Error ERROR = new Error();
    static byte[] from = new byte[64], to = new byte[4 << 20];
    static int x;

    static void bottom() {
        if (from.length > 64) System.out.println("at the bottom");
    }

    static void returning(int depth) {
        if (depth > 0) returning(depth - 1);
        else bottom();
        System.arraycopy(from, 0, to, 0, from.length);
    }

    static void throwing(int depth) {
        try {
            if (depth > 0) throwing(depth - 1);
            bottom();
            throw ERROR;
        } finally {
            System.arraycopy(from, 0, to, 0, from.length);
        }
    }

    static void computing(int depth) {
        if (depth > 0) computing(depth - 1);
        else bottom();
        int y = x | 1;
        x = x / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y + 1;
        x = x / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y / y + 1;
    }

    static void descend(String way, int depth) {
        try {
            if (way.equals("return")) returning(depth);
            else if (way.equals("throw")) throwing(depth);
            else computing(depth);
        } catch (Error expected) {
            // It has come all the way up.
        }
    }

    public static void main(String[] args) {
        String way = System.getProperty("way");
        for (int i = 0; i < 300; i++) descend(way, 3);
        from = new byte[to.length];
        descend(way, way.equals("compute") ? 200_000 : 600);
    }
}
