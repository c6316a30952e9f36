import java.util.ArrayList;

/** Two threads count to a thousand in five ways, with no lock. It prints what each count comes to. */
public class Racy {
    static int total;
    static volatile int published;
    long field;
    final int[] elements = new int[2];

    static void addToStatic() {
        for (int i = 0; i < 1000; i++) total++;
    }

    void addToField() {
        for (int i = 0; i < 1000; i++) field++;
    }

    void addToElement() {
        for (int i = 0; i < 1000; i++) elements[1]++;
    }

    static void addToVolatile() {
        for (int i = 0; i < 1000; i++) published++;
    }

    /** The main thread is one of the two. */
    static void twice(Runnable work) throws InterruptedException {
        Thread other = new Thread(work);
        other.start();
        work.run();
        other.join();
    }

    public static void main(String[] args) throws InterruptedException {
        Racy shared = new Racy();
        twice(Racy::addToStatic);
        twice(shared::addToField);
        twice(shared::addToElement);
        twice(Racy::addToVolatile);
        var list = new ArrayList<String>(2000);
        twice(() -> {
            for (int i = 0; i < 1000; i++) list.add("");
        });
        System.out.println(total + " " + shared.field + " " + shared.elements[1] + " " + published + " " + list.size());
    }
}
