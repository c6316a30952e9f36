class Route {
    static long fare(Leg leg) {
        long km = leg.km();
        long kg = leg.kg();
        long hour = leg.hour();
        long near = Math.min(km, 100);
        long far = km - near;
        long nearPrice = near * {{rate}};
        long farPrice = far * {{rate}} / 2;
        long distance = nearPrice + farPrice;
        long excess = Math.max(kg - 20, 0);
        long luggage = excess * 15;
        long morning = hour == 8 ? 30 : 0;
        long evening = hour == 17 ? 20 : 0;
        long peak = morning + evening;
        long surcharge = distance * peak / 100;
        long night = hour < 5 ? distance / 4 : 0;
        long travel = distance + surcharge - night;
        long net = travel + luggage;
        long tax = net / 5;
        long gross = net + tax;
        long rounded = (gross + 9) / 10 * 10;
        return rounded + leg.rest();
    }
}
