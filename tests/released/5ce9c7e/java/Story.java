import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.vmmagic.pragma.NoOptCompile;
import org.vmmagic.pragma.Uninterruptible;

/** One run with an event of every kind. */
public class Story {
    @interface NoInline {}

    static class Coin { int cents() { return 1; } }
    static class Dime extends Coin { int cents() { return 10; } }
    static class Mint { static Coin dime() { return new Dime(); } }
    static class Purse { int total; }

    static Coin coin = new Coin();

    @org.vmmagic.pragma.NoInline static void swap(int i) { if (i == 15_000) coin = Mint.dime(); }
    @NoOptCompile static int slow(int i) { return i & 1; }
    @NoInline static int lookAlike() { return 0; }
    @Uninterruptible static int allocate() { return new int[1].length; }
    static int twice(int i) { return 2 * i; }

    static int count(int i) {
        Purse purse = new Purse();
        synchronized (purse) {
            purse.total = slow(i);
            swap(i);
            return purse.total + coin.cents();
        }
    }

    public static void main(String[] args) throws Throwable {
        int sum = lookAlike() + allocate();
        for (int i = 0; i < 100_000; i++) sum += count(i);
        System.out.println(sum);
        var type = MethodType.methodType(int.class, int.class);
        System.out.println((int) MethodHandles.lookup().findStatic(Story.class, "twice", type).invokeExact(21));
        new ClassLoader("own", null) {}.getName();
        System.gc();
    }
}
