// Reading a string a character at a time.
public class Characters {
    static int vowels(String text) {
        int count = 0;
        for (int i = 0; i < text.length(); i++) if (isVowel(text.charAt(i))) count++;
        return count;
    }
    static boolean isVowel(char c) { return c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u'; }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 10_000; i++) sum += vowels("a quite odd text");
        System.out.println(sum);
    }
}
