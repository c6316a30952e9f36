// Calls that are made once in 50, 500 and 5,000 times.
public class RareCall {
    static int often(int x) { return x * 3 + x * 5 + 7; }
    static int seldom(int x) { return x * 3 + x * 5 + 8; }
    static int tiny(int x) { return x + 1; }
    static int pick(int i) {
        if (i % 5000 == 7) return tiny(i);
        if (i % 500 == 0) return seldom(i);
        return i % 50 == 0 ? often(i) : i;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 150_000; i++) sum += pick(i);
        System.out.println(sum);
    }
}
