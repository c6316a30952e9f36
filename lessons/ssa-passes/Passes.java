public class Passes {
    int width = 3;

    int score(int a, int b) {
        int spare = a ^ b;
        int first = a * b + width;
        int second = b * a + width;
        return first * second;
    }

    public static void main(String[] args) {
        Passes passes = new Passes();
        int sum = 0;
        for (int i = 0; i < 6000; i++) {
            sum += passes.score(i, 7);
        }
        System.out.println(sum);
    }
}
