/** The classes, fields and methods that the graphs in this folder name. */
public class Main {
    static Object shared;
    static int total;

    static void f() {}

    public static void main(String[] args) {
        shared = new Object[] {new Cell(), new Other()};
    }
}

class Cell {
    int x, y;
    volatile int flag;
    Cell next;
}

class Other {}
