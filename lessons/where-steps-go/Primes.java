public class Primes {
    static boolean isPrime(int n) {
        for (int d = 2; d < n; d++) {
            if (n % d == 0) return false;
        }
        return true;
    }

    static int digitSum(int n) {
        int sum = 0;
        for (; n > 0; n /= 10) sum += n % 10;
        return sum;
    }

    static boolean isLucky(int n) {
        return isPrime(n) && digitSum(n) == 7;
    }

    public static void main(String[] args) {
        int count = 0;
        for (int n = 2; n < 1500; n++) {
            if (isLucky(n)) count++;
        }
        System.out.println(count);
    }
}
