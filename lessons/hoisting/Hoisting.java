import org.vmmagic.pragma.NoInline;

public class Hoisting {
    int width = 4, height = 3, calls;

    int plain(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            sum += width * height + i;
        }
        return sum;
    }

    int logged(int n) {
        int sum = 0;
        for (int i = 0; i < n; i++) {
            sum += width * height + i;
            log();
        }
        return sum;
    }

    @NoInline
    void log() { calls++; }

    public static void main(String[] args) {
        Hoisting h = new Hoisting();
        int total = 0;
        for (int run = 0; run < 2000; run++) {
            total += h.plain(30) + h.logged(30);
        }
        System.out.println(total);
    }
}
