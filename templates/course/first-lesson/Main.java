public class Main {
    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            sum += Maths.square(i);
        }
        System.out.println(sum);
    }
}
