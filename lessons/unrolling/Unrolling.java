public class Unrolling {
    static int sum(int[] data) {
        int sum = 0;
        for (int i = 0; i < data.length; i++) {
            sum += data[i];
        }
        return sum;
    }

    static int firstThree(int[] data) {
        int sum = 0;
        for (int i = 0; i < 3; i++) {
            sum += data[i];
        }
        return sum;
    }

    public static void main(String[] args) {
        int[] data = new int[30];
        for (int i = 0; i < 30; i++) data[i] = i;
        int total = 0;
        for (int run = 0; run < 20_000; run++) {
            total += sum(data) + firstThree(data);
        }
        System.out.println(total);
    }
}
