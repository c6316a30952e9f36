import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** SHA-256 of 200 MB, for which HotSpot has the processor's own instructions. */
public final class Digests {
    public static void main(String[] args) throws NoSuchAlgorithmException {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        byte[] block = new byte[1 << 16];
        for (int i = 0; i < 3000; i++) {
            block[i] = (byte) i;
            digest.update(block);
        }
        System.out.println(HexFormat.of().formatHex(digest.digest()));
    }
}
