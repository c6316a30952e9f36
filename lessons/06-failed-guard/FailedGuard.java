import org.vmmagic.pragma.NoOptCompile;

public class FailedGuard {
    interface Coin { int cents(); }

    static class Dime implements Coin { public int cents() { return 10; } }
    static class Nickel implements Coin { public int cents() { return 5; } }

    static int value(Coin coin, int count) {
        return count * coin.cents();
    }

    static int add(int purse, Coin coin) {
        return purse + value(coin, 3);
    }

    @NoOptCompile
    public static void main(String[] args) {
        Coin dime = new Dime(), nickel = new Nickel();
        int purse = 0;
        for (int i = 0; i < 30_000; i++) purse = add(purse, dime);
        for (int i = 0; i < 30_000; i++) purse = add(purse, nickel);
        System.out.println(purse + " cents");
    }
}
