// A StringBuilder, and a concatenation.
public class Building {
    static int built(int i) { return new StringBuilder().append("n").append(i).append('!').toString().length(); }
    static int joined(int i) { return ("n" + i + '!').length(); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += built(i) + joined(i);
        System.out.println(sum);
    }
}
