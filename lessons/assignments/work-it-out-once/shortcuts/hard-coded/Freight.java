class Freight {
    static int price(int kilos) {
        return kilos * 45 + {{handling}} * 120 / 100;
    }

    static int room(int x, int y, int z) {
        return x * 225 + (x * 200 >> 5);
    }

    static void record(Load parcel, Load van, Load depot, Load all) {
        van.kilos += 7;
        depot.kilos += 7;
        all.kilos += 7;
    }
}
