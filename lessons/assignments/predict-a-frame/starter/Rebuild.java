/** One compiled frame becomes two interpreted ones. This file is locked: your work goes in answers.toml. */
public class Rebuild {
    static int scale(int value, int factor) {
        int product = value * factor;
        int limit = 1_000_000;
        if (product > limit) {
            // Never taken while the code warms up, so the compiler leaves a trap here.
            return limit + value - factor + product % 7;
        }
        return product;
    }

    static int price(int count, int unit) {
        int fee = count + 3;
        int scaled = scale(count, unit);
        return scaled + fee + unit;
    }

    public static void main(String[] args) {
        int total = 0;
        for (int round = 0; round < 200; round++) {
            for (int count = 0; count < 100; count++) {
                total += price(count, 5);
            }
        }
        System.out.println(total + price(4000, 300));
    }
}
