public class Paths {
    static int gap(int a, int b) {
        int d;
        if (a > b) {
            d = a - b;
        } else {
            d = b - a;
        }
        return d + a;
    }

    static int doublings(int n, int limit) {
        int count = 0;
        while (n < limit) {
            n = n + n;
            count++;
        }
        return count;
    }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = 1; i <= 6000; i++) {
            sum += gap(i % 10, 6);
            sum += doublings(i % 10 + 1, 20);
        }
        System.out.println(sum);
    }
}
