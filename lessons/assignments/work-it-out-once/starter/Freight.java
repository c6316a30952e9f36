class Freight {
    // These never change.
    static int perKilo = 45;
    static int handling = {{handling}};
    static int tax = 20;

    /** In pence. Only the handling is taxed. */
    static int price(int kilos) {
        int fixed = handling * (100 + tax) / 100;
        return kilos * perKilo + fixed;
    }

    /** The room for a box, with its padding. */
    static int room(int x, int y, int z) {
        int box = x * y * z;
        int padding = z * y * x >> 3;
        int gaps = x * z * y >> 5;
        return box + padding + gaps;
    }

    /** The four are always different objects. */
    static void record(Load parcel, Load van,
                       Load depot, Load all) {
        van.kilos += parcel.kilos;
        depot.kilos += parcel.kilos;
        all.kilos += parcel.kilos;
    }
}
