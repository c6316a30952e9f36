// Recursive methods that call an accessor.
public class SearchTree {
    static class Node {
        Node left, right;
        int value;
        Node(int value) { this.value = value; }
        int value() { return value; }
    }
    static Node insert(Node node, int value) {
        if (node == null) return new Node(value);
        if (value < node.value()) node.left = insert(node.left, value);
        else node.right = insert(node.right, value);
        return node;
    }
    static int sum(Node node) { return node == null ? 0 : node.value() + sum(node.left) + sum(node.right); }

    public static void main(String[] args) {
        Node root = null;
        for (int i = 0, x = 1; i < 10_000; i++) root = insert(root, (x = x * 1103515245 + 12345) >>> 8);
        System.out.println(sum(root));
    }
}
