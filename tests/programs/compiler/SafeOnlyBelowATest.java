/** In each loop an operation is invariant, and would fault if it were done before the loop. */
public class SafeOnlyBelowATest {
    static class Text { Object chars = "text"; }
    static class Count { int value; Count(int value) { this.value = value; } }
    static class Holder { Text text; }

    static int wanted;
    static Object item, last;
    static Holder holder = new Holder();

    /** The test of the divisor is simplified into a test of the stock. */
    static int share(int total, int stock, int days) {
        int buyers = stock > 0 ? 1 : 0, sum = 0;
        for (int day = 0; day < days; day++) {
            if (buyers != 0) sum += total / buyers;
        }
        return sum;
    }

    static int pick(int[] values) {
        int sum = 0;
        for (int i = 0; i < values.length; i++) {
            if (i >= 0 && i == wanted) sum += values[i];
        }
        return sum;
    }

    /** The index becomes a constant, and the loop's own tests take the place of its range check. */
    static int missing(int[] values) {
        wanted = 400_000_000;
        return pick(values);
    }

    static void show(Object thing, boolean isText) {
        if (isText) last = ((Text) thing).chars;
    }

    /** The cast is known to fail. */
    static void counts(int value, boolean[] flags) {
        item = new Count(value);
        for (boolean flag : flags) show(item, flag);
    }

    /** The object that is loaded is the one that was cast, so no cast stands between it and its field. */
    static void throughAField(Object thing, Holder into, boolean[] flags) {
        for (boolean flag : flags) {
            if (flag) {
                into.text = (Text) thing;
                last = into.text.chars;
            }
        }
    }

    /** Each way makes its own cast, and neither dominates the load. */
    static void throughAMerge(Object thing, boolean[] flags) {
        for (int i = 0; i < flags.length; i++) {
            if (flags[i]) {
                Text text = i % 2 == 0 ? (Text) thing : (Text) thing;
                last = text.chars;
            }
        }
    }

    /** The range check is of the variable, and the load is of the constant that it equals. */
    static int onlyWhenEqual(int[] values, int at, int turns) {
        int sum = 0;
        for (int turn = 0; turn < turns; turn++) {
            sum += values[at]++;
            if (at == 40) sum += values[at];
        }
        return sum;
    }

    public static void main(String[] args) {
        int[] four = {1, 2, 3, 4}, many = new int[50];
        boolean[] none = new boolean[4], some = {true, true, false, true};
        long sum = 0;
        for (int i = 0; i < 300; i++) {
            wanted = i & 3;
            sum += pick(four);
            show(new Text(), i % 2 == 0);
        }
        for (int i = 0; i < 20_000; i++) {
            boolean even = i % 2 == 0;
            sum += share(i, i % 3, 4) + missing(four) + onlyWhenEqual(even ? many : four, even ? 40 : 1, 3);
            counts(8 * i, none);
            throughAField(even ? new Text() : new Count(i), holder, even ? some : none);
            throughAMerge(even ? new Text() : new Count(i), even ? some : none);
        }
        System.out.println(sum + " " + last);
    }
}
