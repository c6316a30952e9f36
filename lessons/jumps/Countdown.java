public class Countdown {
    static int sum(int n) {
        int total = 0;
        while (n > 0) {
            total += n;
            n--;
        }
        return total;
    }

    public static void main(String[] args) {
        System.out.println(sum(3));
    }
}
