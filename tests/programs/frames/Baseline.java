import org.vmmagic.pragma.BaselineNoRegisters;

/** The methods of the PPC64 worked examples. A test stops at the line that ends with its name. */
public class Baseline {
    static double mix(int a, long b, double c, Object d) {
        double e = a + b + c;
        return e; // mix
    }

    @BaselineNoRegisters
    static double mixInMemory(int a, long b, double c, Object d) {
        double e = a + b + c;
        return e; // mixInMemory
    }

    static void many(int p0, int p1, int p2, int p3, int p4, int p5, int p6, int p7, int p8, int p9) {
        int i10 = 10, i11 = 11, i12 = 12, i13 = 13, i14 = 14, i15 = 15, i16 = 16;
        long wide = 17;
        Object text = "";
        double real = 20;
        return; // many
    }

    static void passTen() {
        many(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    }

    static void reuse(int n) {
        {
            float x = 1;
        }
        {
            int y = 2;
            return; // reuse
        }
    }

    /** The frame of `mix`, with a loop that makes it call the yieldpoint method. */
    static double mixUntilHot(int a, long b, double c, Object d) {
        double e = 0;
        while (e < 1e6) {
            e += a;
        }
        return d == null ? 0 : e + b + c;
    }

    public static void main(String[] args) {
        mix(1, 2, 3, "");
        mixInMemory(1, 2, 3, "");
        passTen();
        reuse(5);
        mixUntilHot(1, 2, 3, "");
    }
}
