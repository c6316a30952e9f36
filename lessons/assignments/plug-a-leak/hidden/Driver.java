import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** Other limits and orders than Main's. Only the class under test keeps a page alive, and it must give back the very same one. */
public class Driver {
    static List<WeakReference<Page>> watched = new ArrayList<>();

    static Page page() {
        Page page = new Page(watched.size() * 7 % 31);
        watched.add(new WeakReference<>(page));
        return page;
    }

    /** Whether it prints the numbers of live pages, in place of what the methods return. */
    static boolean counts;

    static void printWhich(Page page) {
        int index = watched.size() - 1;
        while (index >= 0 && watched.get(index).get() != page) index--;
        if (!counts) System.out.println(page == null ? -1 : index);
    }

    static void collect() {
        System.gc();
        int alive = 0;
        for (WeakReference<Page> it : watched) {
            if (it.get() != null) alive++;
        }
        if (counts) System.out.println(alive);
    }

    static void printPages(History history) {
        for (Page page : history.pages()) printWhich(page);
        int length = history.length();
        if (!counts) System.out.println(length);
    }

    static void history(int limit) {
        watched.clear();
        History history = new History(limit);
        printPages(history);
        for (int visits : new int[] {2, limit, 1, 17}) {
            for (int i = 0; i < visits; i++) history.visit(page());
            collect();
            printPages(history);
        }
    }

    static void tabs() {
        watched.clear();
        Tabs tabs = new Tabs();
        for (int[] round : new int[][] {{70, 9}, {3, 1}, {0, 60}, {2, 5}}) {
            for (int i = 0; i < round[0]; i++) tabs.push(page());
            for (int i = 0; i < round[1]; i++) printWhich(tabs.pop());
            collect();
        }
        Reference.reachabilityFence(tabs);
    }

    static void garbage() {
        History history = new History(13);
        long sum = 0;
        for (int i = 0; i < 15_000; i++) {
            if (i % 300 == 7) history.visit(new Page(i % 41));
            sum += history.length();
        }
        System.out.println(sum);
    }

    public static void main(String[] args) {
        counts = !args[0].equals("behaviour");
        switch (args[0]) {
            case "behaviour" -> {
                for (int limit : new int[] {1, 5, 12}) history(limit);
                tabs();
            }
            case "history" -> {
                for (int limit : new int[] {1, 5, 12}) history(limit);
            }
            case "tabs" -> tabs();
            default -> garbage();
        }
    }
}
