import java.lang.ref.WeakReference;
import java.util.ArrayList;

class Tabs {
    private final ArrayList<WeakReference<Page>> open = new ArrayList<>();

    void push(Page page) { open.add(new WeakReference<>(page)); }

    Page pop() { return open.removeLast().get(); }
}
