import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterOutputStream;

/** Compressing and expanding a byte at a time, so that each byte makes a call of a native method. */
public final class ByteStreams {
    public static void main(String[] args) throws IOException {
        byte[] original = new byte[1 << 20];
        new Random(7).nextBytes(original);
        var restored = new ByteArrayOutputStream();
        try (var in = new DeflaterInputStream(new ByteArrayInputStream(original));
                var out = new InflaterOutputStream(restored)) {
            for (int next = in.read(); next >= 0; next = in.read()) {
                out.write(next);
            }
        }
        System.out.println(Arrays.equals(original, restored.toByteArray()));
    }
}
