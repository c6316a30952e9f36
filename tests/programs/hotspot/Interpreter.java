// A small interpreter, whose loop is compiled while it runs.
public class Interpreter {
    static final class Machine {
        final int[] stack = new int[8];
        int top;
        void push(int x) { stack[top++] = x; }
        int pop() { return stack[--top]; }
        int run(byte[] code, int turns) {
            push(0);
            for (int at = 0; at < turns; at++) {
                switch (code[at % code.length]) {
                    case 0 -> push(at);
                    case 1 -> push(pop() + pop());
                    default -> push(pop() >> 1);
                }
            }
            return pop();
        }
    }

    public static void main(String[] args) {
        System.out.println(new Machine().run(new byte[] { 0, 1, 2 }, 300_000));
    }
}
