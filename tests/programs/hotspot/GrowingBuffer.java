// A buffer is first full after compilation.
public class GrowingBuffer {
    static class Buffer {
        int[] data = new int[12_000];
        int size;
        void grow() {
            int[] larger = new int[2 * size];
            System.arraycopy(data, 0, larger, 0, size);
            data = larger;
        }
        int add(int x) { if (size == data.length) grow(); data[size] = x; return ++size; }
    }
    static final Buffer BUFFER = new Buffer();
    static int both(int i) { return BUFFER.add(i) + 1; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += both(i);
        System.out.println(sum);
    }
}
