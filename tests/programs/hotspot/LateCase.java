// A case of a switch that is first taken after compilation.
public class LateCase {
    static int price(int kind) {
        switch (kind) {
            case 0: return 5;
            case 1: return 7;
            case 2: return 11;
            default: return 0;
        }
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += price(i % (i < 15_000 ? 2 : 3));
        System.out.println(sum);
    }
}
