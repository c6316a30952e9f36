import org.vmmagic.pragma.NoInline;

class Freight {
    static int price(int kilos) {
        return Original.price(kilos);
    }

    static int room(int x, int y, int z) {
        return Original.room(x, y, z);
    }

    static void record(Load parcel, Load van, Load depot, Load all) {
        Original.record(parcel, van, depot, all);
    }
}

class Original {
    static int perKilo = 45;
    static int handling = {{handling}};
    static int tax = 20;

    @NoInline
    static int price(int kilos) {
        int fixed = handling * (100 + tax) / 100;
        return kilos * perKilo + fixed;
    }

    @NoInline
    static int room(int x, int y, int z) {
        int box = x * y * z;
        int padding = z * y * x >> 3;
        int gaps = x * z * y >> 5;
        return box + padding + gaps;
    }

    @NoInline
    static void record(Load parcel, Load van,
                       Load depot, Load all) {
        van.kilos += parcel.kilos;
        depot.kilos += parcel.kilos;
        all.kilos += parcel.kilos;
    }
}
