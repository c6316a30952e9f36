/** This file is locked. */
class Page {
    final byte[] text;

    Page(int length) { text = new byte[length]; }
}
