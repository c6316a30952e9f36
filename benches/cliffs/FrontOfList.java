import java.util.ArrayList;
import java.util.List;

/** Inserting at the front of a long list, and taking from there, so that each step moves all the references. */
public final class FrontOfList {
    public static void main(String[] args) {
        List<String> queue = new ArrayList<>();
        for (int i = 0; i < 80_000; i++) {
            queue.addFirst("job " + i);
        }
        long letters = 0;
        while (!queue.isEmpty()) {
            letters += queue.removeFirst().length();
        }
        System.out.println(letters);
    }
}
