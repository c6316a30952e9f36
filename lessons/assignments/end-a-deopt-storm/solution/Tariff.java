class Tariff {
    // A new month is now new data, and not a branch that the profile has never seen taken.
    private static final int[] BASE = {290, 290, 310, 310, 330, 350, 350, 330, 310, 340, 420, 480};
    private static final int[] PER_TEN_GRAMS = {2, 2, 2, 3, 3, 3, 4, 4, 3, 3, 5, 6};

    /** The price in cents of a parcel sent in a month from 1 to 12. */
    static int price(int month, int grams) {
        return BASE[month - 1] + grams * PER_TEN_GRAMS[month - 1] / 10;
    }
}
