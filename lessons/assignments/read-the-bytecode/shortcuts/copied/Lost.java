// Right for another variant.
class Lost {
    static int first(int a, int b) {
        int c = 88 - a * b;
        return (c - 14) * a + c;
    }

    static int second(int n) {
        int total = 37;
        while (n > 0) {
            if (n % 7 == 0) total += n;
            else total--;
            n -= 2;
        }
        return total;
    }
}
