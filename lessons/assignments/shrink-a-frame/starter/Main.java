public class Main {
    public static void main(String[] args) {
        int legs = Integer.parseInt(args[0]);
        long singly = 0;
        for (int i = 1; i <= legs; i++) {
            singly += Leg.journey(i, i);
        }
        long whole = Leg.journey(1, legs);
        System.out.println("Fare: " + whole);
        System.out.print(Leg.deepest());
        System.out.print(" calls deep, and ");
        System.out.println(whole == singly
                ? "the fares add up"
                : "the fares do not add up");
    }
}
