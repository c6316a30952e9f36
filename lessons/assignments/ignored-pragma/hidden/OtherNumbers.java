/** Calls both methods on numbers that the benchmark does not use. */
public class OtherNumbers {
    public static void main(String[] args) {
        Checksum sink = new Checksum();
        for (int number = -40; number < 0; number += 7) {
            sink.consume(number);
            System.out.println(Kernel.step(number) + " " + sink.value);
        }
    }
}
