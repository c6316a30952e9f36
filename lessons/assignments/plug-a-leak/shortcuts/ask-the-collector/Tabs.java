import java.util.Arrays;

/** A stack of open pages. */
class Tabs {
    private Page[] open = new Page[4];
    private int size;

    void push(Page page) {
        if (size == open.length) {
            open = Arrays.copyOf(open, 2 * size);
        }
        open[size++] = page;
    }

    /** Drops the top page, and returns it. */
    Page pop() {
        System.gc();
        return open[--size];
    }
}
