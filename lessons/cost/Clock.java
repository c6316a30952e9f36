public class Clock {
    static int score(int time) {
        int sum = time + time + time;
        int hours = time / (60 * 60);
        return sum + hours;
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 120_000; i++) {
            total += score(i);
        }
        System.out.println(total);
    }
}
