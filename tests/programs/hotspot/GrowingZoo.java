// One call sees one class, then two, then three.
public class GrowingZoo {
    interface Animal { int legs(); }
    static class Dog implements Animal { public int legs() { return 4; } }
    static class Hen implements Animal { public int legs() { return 2; } }
    static class Ant implements Animal { public int legs() { return 6; } }
    static final Animal[] ZOO = { new Dog(), new Hen(), new Ant() };
    static int legs(Animal animal) { return animal.legs(); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 36_000; i++) sum += legs(ZOO[i % (1 + i / 12_000)]);
        System.out.println(sum);
    }
}
