public class Values {
    static int mix(int a, int b) {
        int x = a + b;
        x = x * a;
        int y = x;
        x = y - b;
        return x;
    }

    static int seconds(int days) {
        int hours = 24;
        int perDay = hours * 60 * 60;
        return days * perDay;
    }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 6000; i++) {
            sum += mix(i, 3) + seconds(i % 7);
        }
        System.out.println(sum);
    }
}
