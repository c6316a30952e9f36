public class Factorial {
    @org.vmmagic.pragma.BaselineNoRegisters
    static int factorial(int n) {
        if (n == 1) {
            return 1;
        }
        int rest = factorial(n - 1);
        return n * rest;
    }

    public static void main(String[] args) {
        System.out.println(factorial(3));
    }
}
