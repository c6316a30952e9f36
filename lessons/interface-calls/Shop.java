public class Shop {
    interface Heavy { int grams(); }
    interface Priced { int pence(); }

    static class Book implements Heavy, Priced {
        public int grams() { return 300; }
        public int pence() { return 900; }
    }

    static class Song implements Priced {
        public int pence() { return 80; }
    }

    static class Film implements Priced {
        public int pence() { return 400; }
    }

    static int any(Priced p) { return p.pence(); }
    static int book(Book b) { return b.pence(); }
    static int flat(Book b) { return fee(b); }
    static int fee(Book b) { return 50; }

    public static void main(String[] args) {
        Book b = new Book();
        Priced[] all = {b, new Song(), new Film()};
        int sum = 0;
        for (int i = 0; i < 10_000; i++) {
            sum += any(all[i % 3]);
            sum += book(b) + flat(b);
        }
        System.out.println(sum);
    }
}
