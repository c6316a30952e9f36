// The leaves that emitted code does by itself, at each length and offset around a vector's, and where they must fail.
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.function.IntSupplier;

public class ShortcutEdges {
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    static final String LETTERS = "the water rises through the glass, é and ÿ, and falls again as coffee, at last";
    static long sum;

    static void note(long value) {
        sum = sum * 31 + value;
    }

    static void attempt(IntSupplier action) {
        try {
            note(action.getAsInt());
        } catch (RuntimeException failure) {
            note(failure.getClass().getName().length());
        }
    }

    static void strings(int length, int changed) {
        String text = LETTERS.substring(0, length);
        char[] letters = text.toCharArray();
        if (changed < length) letters[changed] = changed % 2 == 0 ? '#' : 'þ';
        String other = new String(letters), longer = LETTERS.substring(0, length + 1);
        note(text.equals(other) ? 1 : text.equals(longer) ? 2 : 3);
        note(text.compareTo(other) * 1000 + other.compareTo(longer) + 7 * longer.compareTo(text));
        note(other.indexOf('#') + 100 * other.indexOf('þ', changed / 2) + other.indexOf('\u0123') + text.indexOf(0));
        note(other.hashCode() + (longer.startsWith(other) ? 1 : 0) + (LETTERS.startsWith(text, changed) ? 2 : 0));
        note(Arrays.hashCode(other.getBytes(StandardCharsets.UTF_8)));
        note(new String(other.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.US_ASCII).hashCode());
    }

    static void arrays(int length, int shift) {
        byte[] bytes = LETTERS.getBytes(StandardCharsets.ISO_8859_1), copy = bytes.clone();
        System.arraycopy(bytes, 5, bytes, shift, length);
        note(Arrays.hashCode(bytes) + Arrays.mismatch(bytes, copy) + Arrays.mismatch(bytes, 3, 50, copy, 3, 3 + length));
        long[] longs = new long[length + 9];
        Arrays.setAll(longs, index -> index * 0x0101_0101_0101L);
        long[] before = longs.clone();
        System.arraycopy(longs, shift, longs, 4, length % 5);
        note(Arrays.hashCode(longs) + Arrays.mismatch(longs, before));
        char[] chars = LETTERS.toCharArray();
        System.arraycopy(chars, 1, chars, shift, length);
        note(Arrays.mismatch(chars, LETTERS.toCharArray()));
        String[] words = {"a", "b", null, "d", "e", "f"};
        attempt(() -> {
            System.arraycopy(words, shift - 1, words, 1, length % 7 - 1);
            return Arrays.hashCode(words);
        });
        attempt(() -> {
            Object from = shift == 0 ? null : shift == 1 ? "no array" : shift == 2 ? chars : bytes;
            System.arraycopy(from, 0, shift == 1 ? from : copy, copy.length - 20, length);
            return Arrays.hashCode(copy);
        });
    }

    static void views(int offset) {
        byte[] bytes = new byte[20];
        ByteBuffer buffer = offset % 3 == 0 ? ByteBuffer.allocateDirect(20) : ByteBuffer.wrap(bytes);
        attempt(() -> buffer.putInt(offset, -offset * 0x01020305).putShort(0, (short) -2).getShort(offset));
        attempt(() -> buffer.put(offset, (byte) -offset).get(offset) + buffer.get(19 - offset));
        attempt(() -> buffer.getChar(offset) + buffer.getInt(offset) + (int) (buffer.getLong(offset) >> 7));
        attempt(() -> {
            LONGS.set(bytes, offset, 0x8877_6655_4433_2211L);
            return Arrays.hashCode(bytes) + Long.hashCode((long) LONGS.get(bytes, offset - 1));
        });
    }

    static void reals(int turn) {
        double x = (turn - 500) * 0.37, y = turn % 9 == 0 ? 0 : 360.0 / (turn % 11 - 5.5);
        for (double result : new double[] {x % y, Math.rint(x), Math.rint(turn + 0.5), Math.fma(x, y, -x * y)}) {
            note(Double.doubleToLongBits(result));
        }
        note(Float.floatToIntBits(Math.fma((float) x, 0.1f, (float) y) % 7f));
    }

    public static void main(String[] args) throws Exception {
        for (int length = 0; length < 70; length++) {
            for (int place = 0; place <= length; place += length < 35 ? 1 : 5) strings(length, place);
        }
        System.out.println("strings " + sum);
        for (int length = 0; length < 40; length++) {
            for (int shift = 0; shift < 9; shift++) arrays(length, shift);
        }
        System.out.println("arrays " + sum);
        for (int turn = 0; turn < 600; turn++) views(turn % 23 - 1);
        System.out.println("views " + sum);
        for (int turn = 0; turn < 1000; turn++) reals(turn);
        System.out.println("reals " + sum);
        for (String algorithm : new String[] {"SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512"}) {
            MessageDigest digest = MessageDigest.getInstance(algorithm);
            for (int start = 0; start < 40; start++) digest.update(LETTERS.repeat(3).getBytes(StandardCharsets.UTF_8), start, 190);
            System.out.println(algorithm + " " + Arrays.hashCode(digest.digest()));
        }
    }
}
