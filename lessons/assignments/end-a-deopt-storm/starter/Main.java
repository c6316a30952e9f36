/** Prices a year of parcels, a month at a time. This file is locked. */
public class Main {
    static long revenue(int month, int parcels) {
        long cents = 0;
        for (int parcel = 0; parcel < parcels; parcel++) {
            cents += Tariff.price(month, 100 + parcel % 900);
        }
        return cents;
    }

    public static void main(String[] args) {
        int parcels = Integer.parseInt(args[0]);
        long year = 0;
        for (int month = 1; month <= 12; month++) {
            for (int day = 1; day <= 30; day++) {
                year += revenue(month, parcels);
            }
        }
        System.out.println(year);
    }
}
