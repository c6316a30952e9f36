// A chain of calls that is longer than MaxInlineLevel.
public class DeepChain {
    static int m0(int x) { return m1(x + 1) * 3 + 1; }
    static int m1(int x) { return m2(x + 1) * 3 + 1; }
    static int m2(int x) { return m3(x + 1) * 3 + 1; }
    static int m3(int x) { return m4(x + 1) * 3 + 1; }
    static int m4(int x) { return m5(x + 1) * 3 + 1; }
    static int m5(int x) { return m6(x + 1) * 3 + 1; }
    static int m6(int x) { return m7(x + 1) * 3 + 1; }
    static int m7(int x) { return m8(x + 1) * 3 + 1; }
    static int m8(int x) { return m9(x + 1) * 3 + 1; }
    static int m9(int x) { return m10(x + 1) * 3 + 1; }
    static int m10(int x) { return m11(x + 1) * 3 + 1; }
    static int m11(int x) { return m12(x + 1) * 3 + 1; }
    static int m12(int x) { return m13(x + 1) * 3 + 1; }
    static int m13(int x) { return m14(x + 1) * 3 + 1; }
    static int m14(int x) { return m15(x + 1) * 3 + 1; }
    static int m15(int x) { return m16(x + 1) * 3 + 1; }
    static int m16(int x) { return m17(x + 1) * 3 + 1; }
    static int m17(int x) { return m18(x + 1) * 3 + 1; }
    static int m18(int x) { return m19(x + 1) * 3 + 1; }
    static int m19(int x) { return m20(x + 1) * 3 + 1; }
    static int m20(int x) { return x; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += m0(i);
        System.out.println(sum);
    }
}
