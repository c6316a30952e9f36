/** With the rates written out, bill makes no call. */
class Shop {
    static int code(int item, int batch) {
        int a = item & 255;
        int b = item >> 8 & 255;
        int c = item >> 16 & 255;
        int d = item >>> 24;
        int e = batch & 255;
        int f = batch >> 8;
        return a + e * (b + f * (c + (d ^ {{salt}})));
    }

    static int bill(int price, int n, int gifts) {
        int goods = price * n;
        int wrapping = gifts * 2 + {{box}};
        int discount = goods >> 3;
        int grams = n * 120 + gifts * 50;
        int tax = (goods - discount) / 5;
        int postage = 3 + grams / 100;
        return goods - discount + wrapping
                + tax + postage;
    }
}
