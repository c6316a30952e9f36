class Lost {
    static int first(int a, int b) {
        int c = {{p}} - a * b;
        return (c - {{q}}) * a + c;
    }

    static int second(int n) {
        int total = {{k}};
        while (n > 0) {
            if (n % {{m}} == 0) total += n;
            else total--;
            n -= 2;
        }
        return total;
    }
}
