// Switches on a string and on a type.
public class Switches {
    static final String[] WORDS = { "add", "sub", "mul" };
    static final Object[] THINGS = { 1, "two", 3L };
    static int word(String w) { return switch (w) { case "add" -> 1; case "sub" -> 2; default -> 3; }; }
    static int thing(Object o) { return switch (o) { case Integer n -> n; case String s -> s.length(); default -> 0; }; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += word(WORDS[i % 3]) + thing(THINGS[i % 3]);
        System.out.println(sum);
    }
}
