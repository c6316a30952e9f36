public class Orchard {
    static class Apple {
        int weight;
        boolean ripe = true;
        String kind = "<b>Cox</b>";
        Apple next;
    }

    static Apple[] basket = new Apple[100];

    static int pick(int i) {
        Apple apple = new Apple();
        apple.weight = i;
        basket[i % 100] = apple;
        int[] leaves = new int[20];
        apple.next = i % 100 == 0 ? null : basket[i % 100 - 1];
        return apple.weight + leaves.length;
    }

    public static void main(String[] args) {
        Apple first = new Apple();
        long total = 0;
        synchronized (first) {
            for (int i = 0; i < 40_000; i++) total += pick(i);
        }
        System.gc();
        System.out.println(total + first.kind);
    }
}
