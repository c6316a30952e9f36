/** Tries boxes of other shapes and weights. */
public class OtherBoxes {
    public static void main(String[] args) {
        Load parcel = new Load(0), depot = new Load(3), all = new Load(500);
        for (int i = 1; i <= 9; i++) {
            Load van = new Load(i * i);
            parcel.kilos += i;
            Freight.record(parcel, van, depot, all);
            int price = Freight.price(7001 * i), room = Freight.room(i + 2, 3 * i, 40 - i);
            for (int result : new int[] {price, room, parcel.kilos, van.kilos, depot.kilos, all.kilos}) {
                System.out.println(result);
            }
        }
    }
}
