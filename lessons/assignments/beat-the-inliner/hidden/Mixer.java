/** Runs sound through a chain of effects. It misleads HotSpot's policy as Workload does, with other names and sizes. */
public class Mixer {
    static final int LOUDER = 0, SOFTER = 1, WIDEN = 2, NARROW = 3, CLIP = 4, MONO = 5, PAN = 6, GATE = 7;
    static final int CRUSH = 8, FADE = 9, DITHER = 10, CROSS = 11, FLIP = 12;

    /** Big, but nearly all of it folds away when the effect is a constant. */
    static int shape(int sample, int effect, int level) {
        int left = sample >> 12 & 4095, right = sample & 4095;
        if (effect == LOUDER) {
            return Math.min(4095, left + level) << 12 | Math.min(4095, right + level);
        } else if (effect == SOFTER) {
            return Math.max(0, left - level) << 12 | Math.max(0, right - level);
        } else if (effect == WIDEN) {
            int side = (left - right) * level >> 4;
            return Math.max(0, Math.min(4095, left + side)) << 12 | Math.max(0, Math.min(4095, right - side));
        } else if (effect == NARROW) {
            int middle = (left + right) >> 1;
            return (left * 3 + middle * 5) >> 3 << 12 | (right * 3 + middle * 5) >> 3;
        } else if (effect == CLIP) {
            return Math.max(level, Math.min(4095 - level, left)) << 12 | Math.max(level, Math.min(4095 - level, right));
        } else if (effect == MONO) {
            int middle = (left + right) >> 1;
            return middle << 12 | middle;
        } else if (effect == PAN) {
            return (left * (256 - level) >> 8) << 12 | Math.min(4095, right + (left * level >> 8));
        } else if (effect == GATE) {
            return (left < level ? 0 : left) << 12 | (right < level ? 0 : right);
        } else if (effect == CRUSH) {
            return sample & 0xff0ff0 | level * 0x001001;
        } else if (effect == FADE) {
            return sample >> 1 & 0x7ff7ff;
        } else if (effect == DITHER) {
            return sample ^ level;
        } else if (effect == CROSS) {
            return right << 12 | left;
        }
        return ~sample & 0xffffff;
    }

    /** Of middling size, and gains nothing from being inlined. */
    static int digest(int[] track, int start) {
        int low = start, high = start * 5, mixed = start ^ 0x2545f491;
        for (int i = 0; i < track.length; i += 16) {
            low += track[i];
            high ^= Integer.rotateLeft(low, 7) + mixed;
            mixed += (high >>> 5) * 29 - (low << 3);
            low ^= (mixed >>> 9) + (high << 8) + track[i + 1];
            high += (low >>> 10) ^ (mixed << 5) ^ track[i + 2];
            mixed ^= (high >>> 12) + (low << 7) + track[i + 3];
            low -= (mixed >>> 4) ^ track[i + 4];
        }
        return low ^ high ^ mixed;
    }

    /** As big as shape, but none of it folds away. */
    static int scramble(int seed) {
        int a = seed, b = seed + 1013, c = seed - 2027;
        a += b * 1001 ^ c >>> 7;
        b += c * 2003 ^ a >>> 9;
        c += a * 3005 ^ b >>> 11;
        a += b * 1043 ^ c >>> 8;
        b += c * 2017 ^ a >>> 10;
        c += a * 3027 ^ b >>> 12;
        a += b * 1085 ^ c >>> 9;
        b += c * 2031 ^ a >>> 11;
        c += a * 3049 ^ b >>> 13;
        a += b * 1127 ^ c >>> 10;
        b += c * 2045 ^ a >>> 12;
        c += a * 3071 ^ b >>> 14;
        a += b * 1169 ^ c >>> 11;
        b += c * 2059 ^ a >>> 13;
        c += a * 3093 ^ b >>> 15;
        a += b * 1211 ^ c >>> 12;
        b += c * 2073 ^ a >>> 14;
        c += a * 3115 ^ b >>> 16;
        a += b * 1253 ^ c >>> 13;
        b += c * 2087 ^ a >>> 15;
        c += a * 3137 ^ b >>> 17;
        a += b * 1295 ^ c >>> 14;
        b += c * 2101 ^ a >>> 16;
        c += a * 3159 ^ b >>> 18;
        a += b * 1337 ^ c >>> 15;
        b += c * 2115 ^ a >>> 17;
        c += a * 3181 ^ b >>> 19;
        return a ^ b ^ c;
    }

    static int render(int[] track, int start) {
        int before = digest(track, digest(track, scramble(scramble(scramble(start)))));
        for (int i = 0; i < track.length; i++) {
            int flipped = shape(track[i] + i, FLIP, 0);
            int rough = shape(shape(flipped, CRUSH, 5), DITHER, 0x003003);
            track[i] = shape(shape(rough, CROSS, 0), FADE, 0) + flipped;
        }
        return digest(track, digest(track, before));
    }

    public static void main(String[] args) {
        int[] track = new int[Integer.parseInt(args[0])];
        int result = 0;
        for (int bar = 0; bar < 1_500; bar++) {
            result = render(track, result + bar);
        }
        System.out.println(result);
    }
}
