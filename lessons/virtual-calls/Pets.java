public class Pets {
    static class Pet {
        int legs() { return 4; }
        int lives() { return 1; }
    }

    static class Cat extends Pet {
        int lives() { return 9; }
    }

    static class Hen extends Pet {
        int legs() { return 2; }
    }

    static int count(Pet pet) {
        return pet.lives();
    }

    public static void main(String[] args) {
        Pet[] pets = {
            new Cat(), new Hen(), new Pet()
        };
        int lives = 0;
        for (int i = 0; i < 6_000; i++) {
            lives += count(pets[i % 3]);
        }
        System.out.println(lives);
    }
}
