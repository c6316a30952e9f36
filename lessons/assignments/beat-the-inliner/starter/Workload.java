/** Runs an image through a chain of filters. This file is locked: your work goes in MyPolicy.java. */
public class Workload {
    static final int SEPIA = 0, WARM = 1, COOL = 2, BRIGHTEN = 3, DARKEN = 4, GREY = 5;
    static final int POSTERISE = 6, HALVE = 7, TINT = 8, SWAP = 9, INVERT = 10;

    /** Big, but each caller gives a constant filter, and so needs only a little of it. */
    static int apply(int filter, int pixel, int amount) {
        int red = pixel >> 16 & 255, green = pixel >> 8 & 255, blue = pixel & 255;
        if (filter == SEPIA) {
            int tone = (red * 77 + green * 150 + blue * 29) >> 8;
            return Math.min(255, tone + amount * 2) << 16 | Math.min(255, tone + amount) << 8 | tone;
        } else if (filter == WARM) {
            return Math.min(255, red + amount) << 16 | green << 8 | Math.max(0, blue - amount);
        } else if (filter == COOL) {
            return Math.max(0, red - amount) << 16 | green << 8 | Math.min(255, blue + amount);
        } else if (filter == BRIGHTEN) {
            return Math.min(255, red + amount) << 16 | Math.min(255, green + amount) << 8 | Math.min(255, blue + amount);
        } else if (filter == DARKEN) {
            return Math.max(0, red - amount) << 16 | Math.max(0, green - amount) << 8 | Math.max(0, blue - amount);
        } else if (filter == GREY) {
            int tone = (red * 77 + green * 150 + blue * 29) >> 8;
            return tone << 16 | tone << 8 | tone;
        } else if (filter == POSTERISE) {
            return pixel & 0xf0f0f0 | amount * 0x010101;
        } else if (filter == HALVE) {
            return pixel >> 1 & 0x7f7f7f;
        } else if (filter == TINT) {
            return pixel ^ amount;
        } else if (filter == SWAP) {
            return blue << 16 | red << 8 | green;
        }
        return ~pixel & 0xffffff;
    }

    /** Small enough to be inlined wherever it is called, though it has nothing to gain from it. */
    static int checksum(int[] row, int seed) {
        int a = seed, b = seed * 7, c = seed ^ 0x5bd1e995;
        for (int i = 0; i < row.length; i += 16) {
            a += row[i];
            b ^= Integer.rotateLeft(a, 5) + c;
            c += (b >>> 3) * 31 - (a << 2);
            a ^= (c >>> 7) + (b << 9) + row[i + 1];
            b += (a >>> 11) ^ (c << 4) ^ row[i + 2];
            c ^= (b >>> 13) + (a << 6) + row[i + 3];
        }
        return a ^ b ^ c;
    }

    static int process(int[] row, int seed) {
        int before = checksum(row, seed);
        for (int i = 0; i < row.length; i++) {
            int pixel = apply(INVERT, row[i] + i, 0);
            int poster = apply(TINT, apply(POSTERISE, pixel, 3), 0x202000);
            row[i] = apply(HALVE, apply(SWAP, poster, 0), 0) + pixel;
        }
        return checksum(row, checksum(row, checksum(row, before)));
    }

    public static void main(String[] args) {
        int[] row = new int[Integer.parseInt(args[0])];
        int result = 0;
        for (int frame = 0; frame < 1_500; frame++) {
            result = process(row, result + frame);
        }
        System.out.println(result);
    }
}
