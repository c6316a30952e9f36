/** Other places, lists of several lengths, and a robot that does not stay at the origin. */
public class Main {
    public static void main(String[] args) {
        boolean walk = args[0].equals("walk"), scan = args[0].equals("scan");
        int[][] xs = {new int[29], new int[37], new int[0], new int[33]};
        int[][] ys = {new int[29], new int[37], new int[0], new int[33]};
        for (int[] list : xs) java.util.Arrays.fill(list, -70);
        Robot robot = new Robot();
        long digest = 0;
        for (int round = 0; round < 9000; round++) {
            int[] x = xs[round % 4], y = ys[round % 4];
            if (x.length > 0) {
                x[round / 4 % x.length] = round * 41 % 251 - 125;
                y[round / 4 % y.length] = round * 59 % 241 - 120;
            }
            if (round % 500 == 0) robot.position = new Vec(round / 100, -round / 200);
            digest *= 31;
            if (walk) {
                robot.walk(x, y);
                digest += robot.position.x() * 1000 + robot.position.y();
            } else {
                digest += scan ? robot.scan(x, y) : robot.count(x, y, round % 128);
            }
        }
        System.out.println(digest);
        System.out.println(Log.digest);
    }
}
