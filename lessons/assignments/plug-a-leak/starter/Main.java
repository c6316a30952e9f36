import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/** This file is locked. */
public class Main {
    // A weak reference keeps nothing alive. The
    // collector clears it when its page dies.
    static List<WeakReference<Page>> watched =
        new ArrayList<>();

    static Page page(int length) {
        Page page = new Page(length);
        watched.add(new WeakReference<>(page));
        return page;
    }

    static void say(String what, long number) {
        System.out.print(what);
        System.out.println(number);
    }

    static void countLivePages() {
        System.gc();
        int alive = 0;
        for (WeakReference<Page> it : watched) {
            if (it.get() != null) alive++;
        }
        watched.clear();
        say("pages alive: ", alive);
    }

    static void history() {
        History history = new History(8);
        for (int i = 1; i <= 100; i++) {
            history.visit(page(i));
        }
        countLivePages();
        say("history: ", history.length());
    }

    static void tabs() {
        Tabs tabs = new Tabs();
        for (int i = 1; i <= 50; i++) {
            tabs.push(page(i));
        }
        for (int i = 0; i < 47; i++) tabs.pop();
        countLivePages();
        say("top tab: ", tabs.pop().text.length);
    }

    static void garbage() {
        History history = new History(8);
        long sum = 0;
        for (int i = 0; i < 20_000; i++) {
            if (i % 500 == 0) {
                history.visit(new Page(i / 500));
            }
            sum += history.length();
        }
        say("lengths: ", sum);
    }

    public static void main(String[] args) {
        for (String part : args) {
            switch (part) {
                case "history" -> history();
                case "tabs" -> tabs();
                default -> garbage();
            }
        }
    }
}
