import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Fifty lines such as a student might write, for timing the compiler. */
public class Inventory {
    static final int REORDER_LEVEL = 5;

    enum Shelf { TOOLS, PAINT, GARDEN }

    static class Item {
        final String name;
        final Shelf shelf;
        int count;

        Item(String name, Shelf shelf, int count) {
            this.name = name;
            this.shelf = shelf;
            this.count = count;
        }
    }

    static void take(Item item, int wanted) {
        if (wanted > item.count) {
            throw new IllegalStateException("only " + item.count + " of " + item.name);
        }
        item.count -= wanted;
    }

    public static void main(String[] args) {
        List<Item> items = new ArrayList<>();
        for (int i = 0; i < 9; i++) {
            items.add(new Item("item" + i, Shelf.values()[i % 3], 3 * i));
        }
        Map<Shelf, Integer> totals = new TreeMap<>();
        for (Item item : items) {
            try {
                take(item, 4);
            } catch (IllegalStateException e) {
                System.out.println(e.getMessage());
            }
            totals.merge(item.shelf, item.count, Integer::sum);
        }
        items.sort(Comparator.comparingInt(item -> item.count));
        items.stream().filter(item -> item.count < REORDER_LEVEL).forEach(item -> System.out.println(item.name));
        System.out.println(totals);
    }
}
