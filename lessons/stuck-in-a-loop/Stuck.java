public class Stuck {
    static long sum(int turns) {
        long total = 0;
        for (int i = 0; i < turns; i++) {
            total += i ^ (i >> 3);
        }
        return total;
    }

    public static void main(String[] args) {
        System.out.println(sum(200_000));
    }
}
