import java.nio.ByteBuffer;

/** Numbers put into memory outside the heap, and taken out again, one at a time. */
public final class DirectBuffers {
    public static void main(String[] args) {
        ByteBuffer buffer = ByteBuffer.allocateDirect(4096);
        long total = 0;
        for (int turn = 0; turn < 20_000; turn++) {
            buffer.clear();
            for (int i = 0; buffer.hasRemaining(); i++) {
                buffer.putInt(turn + i);
            }
            buffer.flip();
            while (buffer.hasRemaining()) {
                total += buffer.getInt();
            }
        }
        System.out.println(total);
    }
}
