/** Other samples, some of them negative, and other numbers of turns. */
public class Main {
    public static void main(String[] args) {
        int[] samples = new int[300];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = i * i * 7 % 2003 - 500;
        }
        System.out.println(Signal.sign(1, samples, 210_011));
        System.out.println(Signal.sign(0, samples, 9));
        samples[3]++;
        System.out.println(Signal.sign(2, samples, 77));
        System.out.println(Signal.sign(1, samples, 0));
    }
}
