public class Prices {
    static int scale(int x, int by, boolean up) {
        if (up) return x * by;
        return x / by;
    }

    static int pence(int pounds) {
        return scale(pounds, 100, true);
    }

    static int dozens(int eggs) {
        return scale(eggs, 12, false);
    }

    static int fee() {
        return pence(3) + pence(2);
    }

    interface Tax { int on(int price); }

    static class Flat implements Tax {
        public int on(int price) { return 40; }
    }

    static class Full implements Tax {
        public int on(int price) { return price; }
    }

    static int gross(Tax tax, int price) {
        return price + tax.on(price);
    }

    public static void main(String[] args) {
        Tax[] taxes = {new Flat(), new Full()};
        int sum = 0;
        for (int i = 0; i < 6000; i++) {
            sum += pence(i) + dozens(i) + fee();
            sum += gross(taxes[0], i);
        }
        System.out.println(sum);
    }
}
