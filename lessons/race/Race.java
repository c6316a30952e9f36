public class Race {
    static final Object lock = new Object();
    static int plain;
    static volatile int shared;
    static int locked;

    static void work() {
        for (int i = 0; i < 1000; i++) {
            plain++;
            shared++;
            synchronized (lock) {
                locked++;
            }
        }
    }

    public static void main(String[] args)
            throws InterruptedException {
        Thread a = new Thread(Race::work, "a");
        Thread b = new Thread(Race::work, "b");
        a.start();
        b.start();
        a.join();
        b.join();
        System.out.println("plain " + plain);
        System.out.println("shared " + shared);
        System.out.println("locked " + locked);
    }
}
