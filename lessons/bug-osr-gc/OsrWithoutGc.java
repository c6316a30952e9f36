public class OsrWithoutGc {
    public static void main(String[] args) {
        int count = 7;
        long total = 1L << 40;
        double mean = 0.25;
        float scale = 1.5f;
        StringBuilder marks = new StringBuilder("marks:");
        for (int i = 0; i < 300_000; i++) {
            count += i & 3;
            total += i;
            mean += scale;
            if (i%100_000 == 0) marks.append(' ').append(i);
        }
        System.out.println(count + " " + total
                + " " + mean + " " + marks);
    }
}
