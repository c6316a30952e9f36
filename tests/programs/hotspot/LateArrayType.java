// An Object[] that turns out to be a String[].
public class LateArrayType {
    static final Object[] PLAIN = new Object[4], STRINGS = new String[4];
    static int put(Object[] array, Object value) { array[1] = value; return 1; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += put(i < 15_000 ? PLAIN : STRINGS, "x");
        System.out.println(sum);
    }
}
