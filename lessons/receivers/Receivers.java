public class Receivers {
    interface Animal { int legs(); }

    static class Dog implements Animal {
        public int legs() { return 4; }
    }

    static class Hen implements Animal {
        public int legs() { return 2; }
    }

    static class Ant implements Animal {
        public int legs() { return 6; }
    }

    static class Eel implements Animal {
        public int legs() { return 0; }
    }

    static int one(Animal a) { return a.legs(); }

    static int two(Animal a) { return a.legs(); }

    static int many(Animal a) { return a.legs(); }

    public static void main(String[] args) {
        Animal[] farm = {
            new Dog(), new Hen(), new Ant(), new Eel()
        };
        int legs = 0;
        for (int i = 0; i < 60_000; i++) {
            legs += one(farm[0]) + two(farm[i % 2])
                    + many(farm[i % 4]);
        }
        System.out.println(legs + " legs");
    }
}
