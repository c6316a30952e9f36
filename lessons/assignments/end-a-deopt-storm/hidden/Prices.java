/** Every month's price for weights that Main never sends, in an order that it never uses. */
public class Prices {
    public static void main(String[] args) {
        long digest = 0;
        for (int grams = 0; grams < 30_000; grams += 97) {
            for (int month = 12; month >= 1; month--) {
                digest = digest * 31 + Tariff.price(month, grams);
            }
        }
        System.out.println(digest);
    }
}
