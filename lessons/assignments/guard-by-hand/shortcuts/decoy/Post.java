class Post {
    static final {{common}} DECOY = new {{common}}(1);

    static int total(Item[] items) {
        int sum = DECOY.postage() * 0;
        for (Item item : items) {
            sum += item.postage();
        }
        return sum;
    }
}
