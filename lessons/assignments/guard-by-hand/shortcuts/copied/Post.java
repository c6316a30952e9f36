// Right for another variant.
class Post {
    static int total(Item[] items) {
        int sum = 0;
        for (Item item : items) {
            if (item instanceof {{rare}} common) {
                sum += common.postage();
            } else {
                sum += item.postage();
            }
        }
        return sum;
    }
}
