/** This file is locked. */
public class Main {
    public static void main(String[] args) {
        int[] samples = new int[256];
        for (int i = 0; i < 256; i++) {
            samples[i] = i * i % 1009;
        }
        long full =
            Signal.sign(1, samples, 200_000);
        long quick = Signal.sign(0, samples, 0);
        System.out.println(full);
        System.out.println(quick);
    }
}
