import org.vmmagic.pragma.NoOptCompile;

/** The program that the task describes. Each student has the locals in another order, and of other types. */
public class Parcel {
    static int postage(int grams) {
        {{postage_locals}}
        base = grams + 1;
        rate = grams + 2;
        tax = grams + 3;
        extra = grams + 4;
        if (grams > 1000) {
            // Never taken while the code warms up, and every local is live here.
            return (int) (base + rate + tax + extra) + grams;
        }
        return grams;
    }

    static int order(int items) {
        {{order_locals}}
        net = items + 1;
        gross = items + 2;
        margin = items + 3;
        rebate = items + 4;
        deposit = items + 5;
        tip = items + 6;
        return postage(items) + (int) (net + gross + margin + rebate + deposit + tip) + items;
    }

    @NoOptCompile
    public static void main(String[] args) {
        int total = 0;
        for (int i = 0; i < 6000; i++) total += order(i % 100);
        System.out.println(total + order(4000));
    }
}
