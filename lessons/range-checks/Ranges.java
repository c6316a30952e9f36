public class Ranges {
    static int sum(int[] a, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            sum += a[i];
        }
        return sum;
    }

    static int pick(int[] a, int[] order) {
        int sum = 0;
        for (int i = 0; i < order.length; i++) {
            int k = order[i];
            sum += a[k];
        }
        return sum;
    }

    public static void main(String[] args) {
        int[] a = new int[50];
        for (int i = 0; i < 50; i++) a[i] = 49 - i;
        int total = 0;
        for (int run = 0; run < 2000; run++) {
            total += sum(a, 50) + pick(a, a);
        }
        System.out.println(total);
        try {
            sum(a, 51);
        } catch (IndexOutOfBoundsException e) {
            System.out.println(e.getMessage());
        }
    }
}
