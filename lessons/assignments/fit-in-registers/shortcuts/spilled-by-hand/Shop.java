/** The values wait in fields. */
class Shop {
    static volatile int a, b, c, goods, wrapping, discount, grams;

    static int code(int item, int batch) {
        a = item & 255;
        b = item >> 8 & 255;
        c = item >> 16 & 255;
        int inner = (batch >> 8) * (c + (item >>> 24 ^ {{salt}}));
        return (inner + b) * (batch & 255) + a;
    }

    static int bill(int price, int n, int gifts) {
        goods = price * n;
        wrapping = gifts * 2 + {{box}};
        discount = goods >> 3;
        grams = n * 120 + gifts * 50;
        return Rates.tax(goods - discount) + Rates.postage(grams) + goods - discount + wrapping;
    }
}
