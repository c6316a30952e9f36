/** Other items and other orders. */
public class Main {
    public static void main(String[] args) {
        boolean code = args[0].equals("code");
        long digest = 0;
        for (int i = 0; i < 6000; i++) {
            digest *= 31;
            digest += code ? Shop.code(i * 1_103_515_245, i * 40_503) : Shop.bill(i * 13 % 997, i % 23, i % 11);
        }
        System.out.println(digest);
    }
}
