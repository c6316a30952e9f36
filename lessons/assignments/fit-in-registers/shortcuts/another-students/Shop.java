/** A right solution to another variant. */
class Shop {
    static int code(int item, int batch) {
        int code = (item >>> 24) ^ 58;
        code += item >> 16 & 255;
        code *= batch >> 8;
        code += item >> 8 & 255;
        code *= batch & 255;
        return code + (item & 255);
    }

    static int bill(int price, int n, int gifts) {
        int goods = price * n;
        int net = goods - (goods >> 3);
        int grams = n * 120 + gifts * 50;
        int total = net + gifts * 2 + 17;
        total += Rates.tax(net);
        return total + Rates.postage(grams);
    }
}
