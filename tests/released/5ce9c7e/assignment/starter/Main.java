public class Main {
    @interface NoInline {}

    @org.vmmagic.pragma.NoInline
    static int kept(int i) { return i; }

    static int pay(int rate, int i) {
        int bonus = rate + 1;
        if (i == 0) return bonus + kept(rate);
        return kept(Rate.of(rate));
    }

    @NoInline
    public static void main(String[] args) throws Exception {
        int rate = System.in.read() - '0', sum = 0;
        int i = Integer.parseInt(args[0]);
        while (i-- > 0) sum += pay(rate, i);
        System.out.println(sum);
        if (rate == 0) System.exit(9);
    }
}
