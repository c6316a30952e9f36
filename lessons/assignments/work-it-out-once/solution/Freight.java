class Freight {
    // These never change.
    static final int perKilo = 45;
    static final int handling = {{handling}};
    static final int tax = 20;

    /** In pence. Only the handling is taxed. */
    static int price(int kilos) {
        int fixed = handling * (100 + tax) / 100;
        return kilos * perKilo + fixed;
    }

    /** The room for a box, with its padding. */
    static int room(int x, int y, int z) {
        int box = x * y * z;
        int padding = box >> 3;
        int gaps = box >> 5;
        return box + padding + gaps;
    }

    /** The four are always different objects. */
    static void record(Load parcel, Load van,
                       Load depot, Load all) {
        int kilos = parcel.kilos;
        van.kilos += kilos;
        depot.kilos += kilos;
        all.kilos += kilos;
    }
}
