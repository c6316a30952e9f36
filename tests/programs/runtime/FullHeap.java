// Run with -Xmx16m. A full heap is an error that can be caught, again and again, and soft references go first.
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

public class FullHeap {
    record Link(Link next, long payload) {}

    static String fill(Runnable filler) {
        try {
            filler.run();
            return "never full";
        } catch (OutOfMemoryError full) {
            return full.getMessage().split(":")[0];
        }
    }

    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            System.out.println(fill(() -> { for (Link link = null; ; ) link = new Link(link, 1); }));
            System.out.println(fill(() -> { for (List<int[]> all = new ArrayList<>(); ; ) all.add(new int[70_000]); }));
            System.out.println(fill(() -> System.out.println(new long[1 << 30].length)));
            System.out.println(fill(() -> System.out.println(new int[5000][5000].length)));
        }
        System.out.println(fill(() -> System.out.println(new byte[Integer.MAX_VALUE].length)));
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        System.out.println(fill(() -> { for (int i = 0; i < 100; i++) cache.add(new SoftReference<>(new byte[1 << 20])); }));
        System.out.println(cache.getFirst().get() == null);
    }
}
