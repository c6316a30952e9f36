/** Adds up the digits of each argument, many times over. This file is locked. */
public class Main {
    static int sum(char[] text) {
        int sum = 0;
        for (int i = 0; i < text.length; i++) {
            sum += Hex.digit(text[i], i);
        }
        return sum;
    }

    public static void main(String[] args) {
        for (String argument : args) {
            char[] text = argument.toCharArray();
            try {
                long total = 0;
                for (int round = 0; round < 20_000; round++) {
                    total += sum(text);
                }
                System.out.println(total);
            } catch (IllegalArgumentException refused) {
                System.out.println(refused.getMessage());
            }
        }
    }
}
