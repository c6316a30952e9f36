import java.util.*;
import java.util.function.*;

/** Helpful NullPointerException messages, for every action and every sort of expression. */
public class NullMessages {
    static class Node { Node next; int value; long wide; Node[] children; int[][] grid; Node self() { return next; } }
    static Node shared;
    static int index = 1;
    Node own;

    static Node none(String text, Object object, StringBuilder builder, int[] numbers, List<String> list) { return null; }
    static int zero() { return 0; }

    static void show(Runnable action) {
        try {
            action.run();
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }

    void instance(long skipped, Node parameter) {
        show(() -> own.value++);
        show(() -> parameter.wide = skipped);
    }

    public static void main(String[] args) {
        int[] ints = null; long[] longs = null; boolean[] flags = null; char[] chars = null; Object[] objects = null;
        show(() -> System.out.println(ints[0]));
        show(() -> longs[0] = 1);
        show(() -> flags[0] = true);
        show(() -> chars[0]++);
        show(() -> objects[0] = objects);
        show(() -> System.out.println(objects.length));
        show(() -> { RuntimeException e = null; throw e; });
        show(() -> { synchronized (shared) { index++; } });
        show(() -> none("", "", null, null, null).value++);
        show(() -> { StringBuilder builder = null; builder.append("").append(builder); });
        show(() -> { List<String> list = null; list.add(0, ""); });
        show(() -> { Map<String, Integer> map = new HashMap<>(); int n = map.get("absent"); });
        show(() -> { Object object = null; ((String) object).length(); });
        show(() -> { String text = null; switch (text) { case "a": break; default: } });
        show(() -> { Thread.State state = null; switch (state) { case NEW: break; default: } });
        show(() -> { for (String each : (List<String>) null) index++; });
        show(() -> { for (int each : ints) index++; });
        show(() -> ints.clone());
        Node node = new Node();
        node.children = new Node[3];
        node.grid = new int[300][];
        show(() -> node.next.next = node);
        show(() -> node.self().self());
        show(() -> node.children[index].value++);
        show(() -> node.children[zero()].value++);
        show(() -> node.children[index + 1].value++);
        show(() -> node.grid[200][0]++);
        show(() -> { int[] picks = {2}; node.children[picks[0]].self(); });
        show(() -> (index > 0 ? node.next : shared).value++);
        show(() -> new Node().next.value++);
        show(() -> (new Node[1])[0].value++);
        Node chain = new Node(), last = chain;
        for (int i = 0; i < 6; i++) last = last.next = new Node();
        show(() -> chain.next.next.next.next.next.next.next.value++);
        show(() -> chain.self().next.next.next.next.next.next.value++);
        show(() -> chain.next.self().children[0].value++);
        new NullMessages().instance(1, null);
        show(() -> { throw new NullPointerException(); });
        show(() -> Objects.requireNonNull(null));
        show(() -> { Function<String, Integer> length = String::length; length.apply(null); });
        show(() -> "text".contains(null));
        show(() -> System.arraycopy(null, 0, ints, 0, 0));
        show(() -> new ArrayList<>(null));
    }
}
