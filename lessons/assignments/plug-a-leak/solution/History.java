/** The last few pages that were visited. */
class History {
    private static class Entry {
        Page page;
        Entry older;
    }

    private final int limit;
    private Entry newest;
    private int size;

    /** The limit is at least 1. */
    History(int limit) { this.limit = limit; }

    /** Past the limit, the oldest is dropped. */
    void visit(Page page) {
        Entry entry = new Entry();
        entry.page = page;
        entry.older = newest;
        newest = entry;
        if (size < limit) size++;
        // The collector follows references, and knows nothing of size.
        for (int i = 1; i < size; i++) {
            entry = entry.older;
        }
        entry.older = null;
    }

    /** A new array of them, the newest first. */
    Page[] pages() {
        Page[] pages = new Page[size];
        Entry entry = newest;
        for (int i = 0; i < size; i++) {
            pages[i] = entry.page;
            entry = entry.older;
        }
        return pages;
    }

    /** The length of all their texts. */
    int length() {
        int sum = 0;
        for (Entry e = newest; e != null; e = e.older) {
            sum += e.page.text.length;
        }
        return sum;
    }
}
