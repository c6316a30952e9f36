public class Live {
    static int mix(int a, int b) {
        int sum = a + b;
        int gap = a - b;
        int unused = a * b;
        int scale = 7;
        int both = sum * gap;
        int bits = both ^ scale;
        return bits + a;
    }

    public static void main(String[] args) {
        int total = 0;
        for (int i = 0; i < 6000; i++) {
            total += mix(i % 10, 3);
        }
        System.out.println(total);
    }
}
