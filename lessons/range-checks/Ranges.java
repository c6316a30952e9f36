public class Ranges {
    static int sum(int[] data, int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            sum += data[i];
        }
        return sum;
    }

    public static void main(String[] args) {
        int[] data = new int[50];
        for (int i = 0; i < 50; i++) data[i] = i;
        int[] order = data.clone();
        int total = 0;
        for (int run = 0; run < 2000; run++) {
            total += sum(data, 50);
            total += pick(data, order);
        }
        System.out.println(total);
        try {
            sum(data, 51);
        } catch (IndexOutOfBoundsException e) {
            System.out.println(e.getMessage());
        }
    }

    static int pick(int[] data, int[] order) {
        int sum = 0;
        for (int i = 0; i < order.length; i++) {
            int k = order[i];
            sum += data[k];
        }
        return sum;
    }
}
