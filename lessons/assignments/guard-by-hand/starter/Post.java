class Post {
    static int total(Item[] items) {
        int sum = 0;
        for (Item item : items) {
            sum += item.postage();
        }
        return sum;
    }
}
