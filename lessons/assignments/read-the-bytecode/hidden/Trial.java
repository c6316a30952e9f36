/** Holds the student's methods against the lost ones. */
public class Trial {
    public static void main(String[] args) {
        int calls = 0;
        if (args[0].equals("first")) {
            for (int a = -30; a <= 30; a += 3) {
                for (int b = -10; b <= 10; b++, calls++) {
                    if (Lost.first(a, b) == first(a, b)) continue;
                    System.out.println("first(" + a + ", " + b + ") should be " + first(a, b));
                    return;
                }
            }
        } else {
            for (int n = -20; n <= 120; n++, calls++) {
                if (Lost.second(n) == second(n)) continue;
                System.out.println("second(" + n + ") should be " + second(n));
                return;
            }
        }
        System.out.println(args[0] + " agrees on " + calls + " calls");
    }

    private static int first(int a, int b) {
        int c = {{p}} - a * b;
        return (c - {{q}}) * a + c;
    }

    private static int second(int n) {
        int total = {{k}};
        while (n > 0) {
            if (n % {{m}} == 0) total += n;
            else total--;
            n -= 2;
        }
        return total;
    }
}
