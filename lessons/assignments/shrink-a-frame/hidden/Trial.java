public class Trial {
    public static void main(String[] args) {
        if (args[0].equals("short")) {
            // Each fits the starter's stack, and between them they have every distance, weight and hour.
            for (int first = 10_000; first < 11_200; first += 20) {
                System.out.println(Leg.journey(first, first + 19));
            }
            return;
        }
        int last = 500 + Integer.parseInt(args[0]);
        long difference = 0;
        for (int i = 501; i <= last; i++) difference += Leg.journey(i, i);
        difference -= Leg.journey(501, last);
        System.out.println("depth " + Leg.deepest() + ", difference " + difference);
    }
}
