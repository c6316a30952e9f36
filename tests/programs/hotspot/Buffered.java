// StringBuffer locks.
public class Buffered {
    static int work(int i) { StringBuffer b = new StringBuffer(); b.append('a').append('b'); return b.length(); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
