// The second class of receiver is rare, and its method is large.
public class MinorTooBig {
    interface Tax { int on(int price); }
    static class Flat implements Tax { public int on(int price) { return price / 5; } }
    static class Banded implements Tax {
        public int on(int price) { return price / 3 + price / 5 + price / 7 + price / 11 + price / 13 + price / 17 + price / 19 + price / 23 + price / 29; }
    }
    static final Tax[] TAXES = { new Flat(), new Banded() };
    static int rarely(int i) { return i % 8 == 0 ? TAXES[i % 160 == 0 ? 1 : 0].on(i) : i; }
    static int often(int i) { return TAXES[i % 20 == 0 ? 1 : 0].on(i); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += rarely(i) + often(i);
        System.out.println(sum);
    }
}
