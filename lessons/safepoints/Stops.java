public class Stops {
    static volatile boolean done;

    static void count() {
        String label = "counting";
        int[] tally = new int[4];
        int turn = 0;
        while (!done) {
            int slot = turn & 3;
            tally[slot]++;
            turn++;
        }
    }

    public static void main(String[] args)
            throws InterruptedException {
        new Thread(Stops::count, "worker").start();
        Thread.sleep(4);
        System.gc();
        done = true;
    }
}
