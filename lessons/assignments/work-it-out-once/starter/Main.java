/** Ships many boxes. This file is locked. */
public class Main {
    public static void main(String[] args) {
        Load parcel = new Load(7), van = new Load(0);
        Load depot = new Load(50), all = new Load(90);
        int sum = 0;
        for (int i = 0; i < 6000; i++) {
            sum += Freight.price(i);
            sum += Freight.room(i, 20, 10);
            Freight.record(parcel, van, depot, all);
        }
        System.out.println(sum);
        System.out.println(van.kilos);
        System.out.println(depot.kilos);
        System.out.println(all.kilos);
    }
}

class Load {
    int kilos;

    Load(int kilos) {
        this.kilos = kilos;
    }
}
