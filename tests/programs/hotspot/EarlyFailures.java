// Checks that have failed from the start do not trap.
public class EarlyFailures {
    static final String[] NAMES = { "a", "b", "c", "d", "e", "f", "g", null };
    static final Object[] THINGS = { 1, 2, 3, 4, 5, 6, 7, "eight" };
    static int length(String name) { try { return name.length(); } catch (NullPointerException e) { return 0; } }
    static int at(int i) { try { return NAMES[i] == null ? 0 : 1; } catch (ArrayIndexOutOfBoundsException e) { return 0; } }
    static int share(int parts) { try { return 100 / parts; } catch (ArithmeticException e) { return 0; } }
    static int cast(Object thing) { try { return (Integer) thing; } catch (ClassCastException e) { return 0; } }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 8_000; i++) sum += length(NAMES[i & 7]) + at(i % 9) + share(i & 7) + cast(THINGS[i & 7]);
        System.out.println(sum);
    }
}
