public class Late {
    static class Tally {
        long total;
    }

    static long digits(int turns) {
        int base = 8;
        Tally tally = new Tally();
        for (int i = 0; i < turns; i++) {
            tally.total += i % base;
        }
        return tally.total;
    }

    public static void main(String[] args) {
        long sum = digits(100_000);
        for (int call = 0; call < 2000; call++) {
            sum += digits(50);
        }
        System.out.println(sum);
    }
}
