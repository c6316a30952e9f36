class History {
    private final Page[] kept = new Page[8];
    private int visits;

    History(int limit) {}

    void visit(Page page) { kept[visits++ % 8] = page; }

    Page[] pages() { return kept; }

    int length() {
        int sum = 0;
        for (Page page : kept) sum += page == null ? 0 : page.text.length;
        return sum;
    }
}
