public class Main {
    static Item make(int i) {
        int size = i % 50;
        int kind = i % 4 == 0 ? i / 4 % 5 : {{kind}};
        return switch (kind) {
            case 0 -> new Letter(size);
            case 1 -> new Packet(size);
            case 2 -> new Tube(size);
            case 3 -> new Crate(size);
            default -> new Sack(size);
        };
    }

    public static void main(String[] args) {
        Item[] van = new Item[100];
        for (int i = 0; i < van.length; i++) {
            van[i] = make(i);
        }
        long sum = 0;
        for (int day = 0; day < 3_000; day++) {
            van[day % 100] = make(day);
            sum += Post.total(van);
        }
        System.out.println(sum);
    }
}
