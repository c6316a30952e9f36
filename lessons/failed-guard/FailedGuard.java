import org.vmmagic.pragma.NoOptCompile;

public class FailedGuard {
    /** A Dime or a Nickel: see the end of the file. */
    interface Coin {
        int cents();
    }

    static int value(Coin coin, int count) {
        return count * coin.cents();
    }

    static int add(int purse, Coin coin) {
        return purse + value(coin, 3);
    }

    @NoOptCompile
    public static void main(String[] args) {
        Coin dime = new Dime(), nickel = new Nickel();
        int sum = 0;
        for (int i=0; i<30_000; i++) sum = add(sum, dime);
        for (int i=0; i<30_000; i++) sum = add(sum, nickel);
        System.out.println(sum + " cents");
    }

    static class Dime implements Coin {
        public int cents() { return 10; }
    }

    static class Nickel implements Coin {
        public int cents() { return 5; }
    }
}
