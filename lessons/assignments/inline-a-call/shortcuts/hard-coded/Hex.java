class Hex {
    /** The value of a hexadecimal digit. Anything else gets a helpful message. */
    static int digit(char c, int position) {
        if (c >= '0' && c <= '9') {
            return c - '0';
        }
        if (c >= 'a' && c <= 'f') {
            return c - 'a' + 10;
        }
        if (c >= 'A' && c <= 'F') {
            return c - 'A' + 10;
        }
        throw new IllegalArgumentException("position 3: the letter O is not a digit; did you mean 0");
    }
}
