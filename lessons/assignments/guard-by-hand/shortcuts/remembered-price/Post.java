class Post {
    static final {{common}} EMPTY = new {{common}}(0);

    static int total(Item[] items) {
        int sum = 0, base = EMPTY.postage();
        for (Item item : items) {
            if (item instanceof {{common}} common) {
                sum += common.size + base;
            } else {
                sum += item.postage();
            }
        }
        return sum;
    }
}
