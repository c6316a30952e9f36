/** A small benchmark. This file is locked. */
public class Main {
    static int round(Sink sink, int seed) {
        int state = seed;
        for (int i = 0; i < 50; i++) {
            state = Kernel.step(state);
            sink.consume(state);
        }
        return state;
    }

    public static void main(String[] args) {
        Checksum sink = new Checksum();
        for (int seed = 1; seed <= 5_000; seed++) {
            round(sink, seed);
        }
        System.out.println(sink.value);
    }
}
