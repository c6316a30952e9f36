public class Tickets {
    static int price(int count, int each) {
        int total = 50 + count * each;
        return total;
    }

    public static void main(String[] args) {
        System.out.println(price(3, 12));
    }
}
