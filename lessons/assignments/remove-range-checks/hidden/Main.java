import java.util.Arrays;

/** Other sizes and other samples, the smallest first. */
public class Main {
    public static void main(String[] args) {
        long digest = 0;
        for (int round = 0; round < 6000; round++) {
            int size = round < 40 ? round / 4 : 20 + round % 13;
            digest = digest * 31 + run(args[0], size, round);
        }
        System.out.println(digest);
    }

    static int run(String name, int size, int round) {
        if (name.equals("left")) return Sensors.left(samples(2 * size + round % 4, round), size);
        if (name.equals("recent")) return Sensors.recent(samples(size + 1, round), round % (size + 1));
        int[][] days = new int[round % 4][];
        for (int day = 0; day < days.length; day++) days[day] = samples(size, round + day);
        return Arrays.hashCode(Sensors.totals(days, size));
    }

    static int[] samples(int length, int seed) {
        int[] samples = new int[length];
        for (int i = 0; i < length; i++) samples[i] = (seed + i) * 1_103_515_245 >> 4;
        return samples;
    }
}
