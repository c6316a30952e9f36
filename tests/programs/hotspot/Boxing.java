// Boxing and unboxing, at frequent and at rare calls.
public class Boxing {
    static Integer add(Integer a, Integer b) { return a + b; }
    static long work(int i) {
        Long wide = (long) i;
        if (i % 400 == 0) { Double rare = i * 0.5; return rare.longValue(); }
        return add(i, 1000) + wide;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
