// Setters, and methods that return their receiver.
public class Fluent {
    static class Order {
        int count;
        long price;
        void setCount(int count) { this.count = count; }
        void setPrice(long price) { this.price = price; }
        Order counted(int count) { setCount(count); return this; }
        Order priced(long price) { setPrice(price); return this; }
        long total() { return count * price; }
    }
    static long work(int i) { return new Order().counted(i & 7).priced(i).total(); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
