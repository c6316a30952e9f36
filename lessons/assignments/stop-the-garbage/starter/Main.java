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
        boolean walk = name.equals("walk");
        boolean scan = name.equals("scan");
        int[] xs = new int[24], ys = new int[24];
        Robot robot = new Robot();
        long sum = Log.digest = 0;
        for (int i = 0; i < 24; i++) xs[i] = 50;
        for (int i = 0; i < 9000; i++) {
            xs[i % 24] = i * 37 % 199 - 99;
            ys[i % 23] = i * 53 % 197 - 98;
            if (walk) {
                robot.walk(xs, ys);
                sum += robot.position.length();
            } else if (scan) {
                sum += robot.scan(xs, ys);
            } else {
                sum += robot.count(xs, ys, 80);
            }
        }
        return sum + Log.digest;
    }
}
