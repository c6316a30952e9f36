/** Prints what Hex.digit makes of each Latin-1 character, at varying positions. */
public class EveryCharacter {
    public static void main(String[] args) {
        for (char c = 0; c < 256; c++) {
            try {
                System.out.println(Hex.digit(c, c % 13));
            } catch (IllegalArgumentException refused) {
                System.out.println(refused.getMessage());
            }
        }
    }
}
