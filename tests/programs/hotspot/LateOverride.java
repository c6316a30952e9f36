import org.vmmagic.pragma.NoInline;

// A class that overrides an inlined method is loaded under a compiled frame.
public class LateOverride {
    static class Tax { int on(int price) { return price / 5; } }
    static class Exempt extends Tax {
        int on(int price) { return 0; }
        static Tax create() { return new Exempt(); }
    }
    static Tax tax = new Tax();
    @NoInline static void review(int day) { if (day == 15_000) tax = Exempt.create(); }
    static int bill(int day) { review(day); return 100 + tax.on(100); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += bill(i);
        System.out.println(sum);
    }
}
