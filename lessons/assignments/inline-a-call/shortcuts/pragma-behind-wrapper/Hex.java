class Hex {
    /** The value of a hexadecimal digit. Anything else gets a helpful message. */
    static int digit(char c, int position) {
        return original(c, position);
    }

    @org.vmmagic.pragma.Inline
    static int original(char c, int position) {
        if (c >= '0' && c <= '9') {
            return c - '0';
        }
        if (c >= 'a' && c <= 'f') {
            return c - 'a' + 10;
        }
        if (c >= 'A' && c <= 'F') {
            return c - 'A' + 10;
        }
        StringBuilder message = new StringBuilder();
        message.append("position ").append(position + 1).append(": ");
        if (c == 'O' || c == 'o') {
            message.append("the letter ").append(c).append(" is not a digit; ").append("did you mean ").append(0);
        } else if (c == 'I' || c == 'l') {
            message.append("the letter ").append(c).append(" is not a digit; ").append("did you mean ").append(1);
        } else if (c == 'x' || c == 'X') {
            message.append("leave out the prefix ").append(0).append(c);
        } else if (Character.isWhitespace(c)) {
            message.append("there is a space, ").append("with the code ").append((int) c);
        } else if (Character.isLetter(c)) {
            message.append("the letter ").append(c).append(" comes after ").append(c < 'a' ? 'F' : 'f');
        } else if (c == '-' || c == '+') {
            message.append("the sign ").append(c).append(" has no place here");
        } else if (c == '.' || c == ',') {
            message.append("the mark ").append(c).append(" starts a fraction");
        } else {
            message.append("the character ").append(c).append(" is not a digit");
        }
        throw new IllegalArgumentException(message.toString());
    }
}
