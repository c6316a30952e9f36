public class Sum {
    static int one() { return 1; }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = 0; i < 50_000; i++) sum += one();
        System.out.println(sum + " " + System.getProperty("a"));
    }
}
