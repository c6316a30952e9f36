// The methods that a record gets for free.
public class RecordKeys {
    record Key(int x, String name) {}
    static int work(int i) { Key a = new Key(i, "a"), b = new Key(i & 1023, "a"); return a.hashCode() + (a.equals(b) ? 1 : 0); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
