// A reference that is first null after compilation.
public class LateNull {
    static class Box { int value = 1; }
    static final Box BOX = new Box();
    static int read(Box box) { try { return box.value; } catch (NullPointerException e) { return -1; } }
    static int tested(Box box) { return box == null ? -1 : box.value; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += read(i > 15_000 && i % 100 == 0 ? null : BOX) + tested(i > 20_000 ? null : BOX);
        System.out.println(sum);
    }
}
