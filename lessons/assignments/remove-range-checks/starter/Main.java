/** Runs the methods that it is given. Locked. */
public class Main {
    public static void main(String[] args) {
        for (String name : args) {
            System.out.print(name);
            System.out.print(' ');
            System.out.println(run(name));
        }
    }

    static long run(String name) {
        boolean left = name.equals("left");
        boolean recent = name.equals("recent");
        int[] ring = new int[48];
        int[][] days = new int[6][8];
        long sum = 0;
        for (int i = 0; i < 6000; i++) {
            ring[i % 48] = i * 37 % 101;
            days[i % 6][i % 7] = i * 53 % 101;
            if (left) {
                sum += Sensors.left(ring, 24);
            } else if (recent) {
                sum += Sensors.recent(ring, i % 48);
            } else {
                int[] all = Sensors.totals(days, 8);
                sum += all[i % 8];
            }
        }
        return sum;
    }
}
