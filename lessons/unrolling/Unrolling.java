public class Unrolling {
    static int sum(int[] a) {
        int sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i];
        }
        return sum;
    }

    static int firstThree(int[] a) {
        int sum = 0;
        for (int i = 0; i < 3; i++) {
            sum += a[i];
        }
        return sum;
    }

    public static void main(String[] args) {
        int[] a = new int[30];
        for (int i = 0; i < 30; i++) a[i] = i;
        int total = 0;
        for (int run = 0; run < 20_000; run++) {
            total += sum(a) + firstThree(a);
        }
        System.out.println(total);
    }
}
