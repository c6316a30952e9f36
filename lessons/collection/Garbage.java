public class Garbage {
    static class Node {
        int value;
        Node next;

        Node(int value) { this.value = value; }
    }

    static Node latest;

    static void ring() {
        Node a = new Node(-1), b = new Node(-2);
        a.next = b;
        b.next = a;
    }

    static void churn() {
        for (int i = 0; i < 5000; i++) {
            latest = new Node(i);
        }
    }

    public static void main(String[] args) {
        Node head = new Node(1);
        head.next = new Node(2);
        ring();
        churn();
        head.next.next = new Node(3);
        churn();
        int last = head.next.next.value;
        System.out.println(last);
    }
}
