package shop;

public class Till {
    public static long price(int items) {
        long pence = items * 7L;
        return pence + 1;
    }

    static long price(String name) {
        return name.length();
    }

    public static void rest() {
        java.util.concurrent.locks.LockSupport.park();
    }
}
