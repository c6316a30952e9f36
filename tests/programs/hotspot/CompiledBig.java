// Little bytecode can make much machine code, which is then not copied.
public class CompiledBig {
    static final class Cell {
        Cell next;
        int[] data;
        Cell(Cell next, int size) { this.next = next; data = new int[size]; }
    }
    static Cell kept;
    static Cell three(Cell cell, int n) { return new Cell(new Cell(new Cell(cell, n), n), n); }
    static void many(int n) { kept = three(three(three(three(three(null, n), n), n), n), n); }
    static void some(int n) { kept = three(three(null, n), n); }
    static int work(int i) { many(i & 3); if (i % 10 == 0) some(i & 3); return 1; }

    public static void main(String[] args) {
        for (int i = 0; i < 6000; i++) { kept = three(null, i & 3); many(i & 3); some(i & 3); }
        long sum = 0;
        for (int i = 0; i < 10_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
