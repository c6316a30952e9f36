/** Runs the methods that it is given. Locked. */
public class Main {
    public static void main(String[] args) {
        for (String name : args) {
            System.out.print(name);
            System.out.print(' ');
            System.out.println(run(name));
        }
    }

    static long run(String name) {
        boolean code = name.equals("code");
        long sum = 0;
        for (int i = 0; i < 6000; i++) {
            sum += code ? Shop.code(i * 7919, i)
                : Shop.bill(i % 90, i % 7, i % 5);
        }
        return sum;
    }
}
