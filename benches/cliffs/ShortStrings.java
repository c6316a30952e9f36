import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A parser that cuts its text into short strings, and compares, hashes and converts them. */
public final class ShortStrings {
    private final List<String> tokens = new ArrayList<>();
    private final Map<String, Integer> variables = new HashMap<>();
    private int next;

    ShortStrings(String text) {
        for (int start = 0, end; start < text.length(); start = end) {
            end = start + 1;
            while (Character.isLetterOrDigit(text.charAt(start)) && Character.isLetterOrDigit(text.charAt(end))) {
                end++;
            }
            if (text.charAt(start) != ' ') {
                tokens.add(text.substring(start, end));
            }
        }
    }

    boolean accept(String token) {
        boolean isNext = next < tokens.size() && tokens.get(next).equals(token);
        next += isNext ? 1 : 0;
        return isNext;
    }

    int statements() {
        int last = 0;
        while (accept("let")) {
            String name = tokens.get(next++);
            accept("=");
            variables.put(name, last = sum());
            accept(";");
        }
        return last;
    }

    int sum() {
        int value = product();
        while (true) {
            if (accept("+")) {
                value += product();
            } else if (accept("-")) {
                value -= product();
            } else {
                return value;
            }
        }
    }

    int product() {
        int value = atom();
        while (accept("*")) {
            value *= atom();
        }
        return value;
    }

    int atom() {
        String token = tokens.get(next++);
        switch (token) {
            case "(" -> {
                int value = sum();
                accept(")");
                return value;
            }
            case "twice" -> {
                return 2 * atom();
            }
            default -> {
                return Character.isDigit(token.charAt(0)) ? Integer.parseInt(token) : variables.get(token);
            }
        }
    }

    public static void main(String[] args) {
        long total = 0;
        for (int i = 0; i < 600_000; i++) {
            String text = "let width = " + i % 1000 + " * (3 + 14); let area = twice (width - 7) * width + " + i + ";";
            total += new ShortStrings(text).statements();
        }
        System.out.println(total);
    }
}
