public class Spills {
    static int wide(int x) {
        int a = x + 1;
        int b = x ^ 2;
        int c = x >> 3;
        int d = x | 4;
        int e = x & 5;
        return a * b * c * d * e;
    }

    static int narrow(int x) {
        int product = x + 1;
        product *= x ^ 2;
        product *= x >> 3;
        product *= x | 4;
        product *= x & 5;
        return product;
    }

    public static void main(String[] args) {
        int same = 0;
        for (int i = 0; i < 6000; i++) {
            if (wide(i) == narrow(i)) same++;
        }
        System.out.println(same);
    }
}
