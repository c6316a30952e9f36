public class Parcels {
    static int postage(int grams) {
        if (grams > 2000) {
            return grams / 2;
        }
        if (grams > 900) {
            return 350;
        }
        return 120;
    }

    static int grams(Number weight) {
        return weight.intValue();
    }

    public static void main(String[] args) {
        Number[] weights = {80, 450, 950.5, 300L};
        int total = 0;
        for (int i = 0; i < 8000; i++) {
            total += postage(grams(weights[i % 4]));
        }
        System.out.println(total);
        System.out.println(postage(3000));
    }
}
