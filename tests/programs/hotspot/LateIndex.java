// An index that is first out of range after compilation.
public class LateIndex {
    static final int[] TABLE = new int[16];
    static int at(int[] table, int index) { return table[index]; }
    static int safely(int index) { try { return at(TABLE, index); } catch (ArrayIndexOutOfBoundsException e) { return -1; } }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += safely(i > 15_000 && i % 100 == 0 ? 16 : i & 15);
        System.out.println(sum);
    }
}
