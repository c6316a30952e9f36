import java.util.HashMap;
import java.util.Map;

/** Building, splitting, searching and hashing text. */
public final class Strings implements Harness.Workload {
    private static final String[] WORDS = {"water", "rises", "through", "the", "glass", "and", "falls", "as", "coffee"};

    public long round() {
        StringBuilder builder = new StringBuilder();
        for (int i = 0; i < 10_000; i++) {
            builder.append(WORDS[i * i % WORDS.length]).append(i % 97).append(' ');
        }
        String text = builder.toString();
        Map<String, Integer> counts = new HashMap<>();
        long total = 0;
        for (String word : text.split(" ")) {
            String label = word.substring(1).toUpperCase() + ":" + word.length();
            counts.merge(label, 1, Integer::sum);
            total += label.indexOf(':') + (word.startsWith("wa") ? 1 : 0);
        }
        for (int i = 0; i < text.length(); i++) {
            total += Character.isDigit(text.charAt(i)) ? 1 : 0;
        }
        return total + counts.size() + text.replace("water", "tea").hashCode();
    }
}
