/** Other mixes of items, with a new class, a subclass of the commonest, and a postage that changes. */
public class Trial {
    static class Express extends {{common}} {
        Express(int size) { super(size); }
        public int postage() { return super.postage() + 500; }
    }

    static class Metered implements Item {
        int uses;
        public int postage() { return ++uses; }
    }

    public static void main(String[] args) {
        Item metered = new Metered();
        for (int length = 0; length < 130; length += 3) {
            Item[] van = new Item[length];
            for (int i = 0; i < length; i++) {
                van[i] = i % 7 == 3 ? new Express(i) : i % 11 == 5 ? metered : Main.make(i * length);
            }
            System.out.println(Post.total(van));
            System.out.println(Post.total(van));
        }
    }
}
