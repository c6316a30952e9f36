class Shop {
    /** The check code on an item's label. */
    static int code(int item, int batch) {
        int a = item & 255;
        int b = item >> 8 & 255;
        int c = item >> 16 & 255;
        int d = item >>> 24;
        int e = batch & 255;
        int f = batch >> 8;
        return a + e * (b + f * (c + (d ^ {{salt}})));
    }

    /** What an order comes to, in all. */
    static int bill(int price, int n, int gifts) {
        int goods = price * n;
        int wrapping = gifts * 2 + {{box}};
        int discount = goods >> 3;
        int grams = n * 120 + gifts * 50;
        int tax = Rates.tax(goods - discount);
        int postage = Rates.postage(grams);
        return goods - discount + wrapping
                + tax + postage;
    }
}
