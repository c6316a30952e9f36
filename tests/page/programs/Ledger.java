import org.vmmagic.pragma.NoOptCompile;

public class Ledger {
    record Entry(int amount, int rate) {}
    static class Unused { static String greet() { return "hello"; } }
    static int scale = 3;

    static int total(int[] amounts, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            Entry entry = new Entry(amounts[i], scale);
            if (i % 4 == 0)
                sum += entry.amount() / entry.rate();
            else
                sum -= entry.amount();
        }
        return sum;
    }

    @NoOptCompile
    public static void main(String[] args) {
        long first = 40;
        long second = first + 2;
        int[] amounts = new int[40];
        for (int i = 0; i < 6000; i++) second += total(amounts, 40);
        System.out.println(second);
    }
}
