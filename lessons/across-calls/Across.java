public class Across {
    static int tax(int amount) {
        return amount >> 2;
    }

    static int bill(int price, int count) {
        int goods = price * count;
        int postage = count + 3;
        int net = goods - 5;
        int due = tax(net);
        return net + postage + due;
    }

    public static void main(String[] args) {
        int total = 0;
        for (int i = 0; i < 6000; i++) {
            total += bill(20, i % 4 + 1);
        }
        System.out.println(total);
    }
}
