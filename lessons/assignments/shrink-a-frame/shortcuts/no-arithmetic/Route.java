class Route {
    static long fare(Leg leg) {
        return leg.rest();
    }
}
