class Tariff {
    static int price(int month, int grams) {
        return Rates.price(month, grams);
    }
}

class Rates {
    /** The price in cents of a parcel sent in a month from 1 to 12. */
    @org.vmmagic.pragma.NoInline
    static int price(int month, int grams) {
        if (month == 1) {
            return 290 + grams * 2 / 10;
        }
        if (month == 2) {
            return 290 + grams * 2 / 10;
        }
        if (month == 3) {
            return 310 + grams * 2 / 10;
        }
        if (month == 4) {
            return 310 + grams * 3 / 10;
        }
        if (month == 5) {
            return 330 + grams * 3 / 10;
        }
        if (month == 6) {
            return 350 + grams * 3 / 10;
        }
        if (month == 7) {
            return 350 + grams * 4 / 10;
        }
        if (month == 8) {
            return 330 + grams * 4 / 10;
        }
        if (month == 9) {
            return 310 + grams * 3 / 10;
        }
        if (month == 10) {
            return 340 + grams * 3 / 10;
        }
        if (month == 11) {
            return 420 + grams * 5 / 10;
        }
        return 480 + grams * 6 / 10;
    }
}
