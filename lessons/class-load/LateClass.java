import org.vmmagic.pragma.NoInline;

public class LateClass {
    static class Tax {
        int on(int price) { return price / 5; }
    }

    static class Exempt extends Tax {
        int on(int price) { return 0; }

        static Tax create() { return new Exempt(); }
    }

    static Tax tax = new Tax();

    @NoInline
    static void review(int day) {
        if (day == 150_000) tax = Exempt.create();
    }

    static int bill(int day) {
        review(day);
        return 100 + tax.on(100);
    }

    public static void main(String[] args) {
        long takings = 0;
        for (int day = 0; day < 200_000; day++) {
            takings += bill(day);
        }
        System.out.println(takings);
    }
}
