import java.lang.annotation.*;
import java.util.function.IntUnaryOperator;

/** A class for the mutation test to damage. It has stack maps, handlers, bootstrap methods and attributes, and reads them. */
@Victim.Mark("class")
public class Victim implements Comparable<Victim> {
    @Retention(RetentionPolicy.RUNTIME) @interface Mark { String value(); }
    record Point(int x, long y) {}

    static final long LARGE = 1L << 40;
    static final String TEXT = "text";
    @Mark("field") private double weight;
    private Victim next;

    Victim(double weight, Victim next) {
        this.weight = weight;
        this.next = next;
    }

    @Override public int compareTo(Victim other) { return Double.compare(weight, other.weight); }

    static long work(int n, Object[] items) throws IllegalStateException {
        long total = LARGE;
        Victim list = null;
        for (Object item : items) {
            list = new Victim(n > 2 ? n * 0.5f : total, list);
            try {
                synchronized (list) {
                    total += item instanceof String text ? text.length() : ((int[]) item)[n & 1] / n;
                }
            } catch (ClassCastException | ArithmeticException e) {
                total ^= list.next == null ? 1 : list.compareTo(list.next);
            } finally {
                switch (n % 4) {
                    case 0 -> total <<= 1;
                    case 1, 2 -> total -= new Point(n, total).y() >>> 3;
                    default -> total++;
                }
            }
        }
        return total;
    }

    public static void main(String[] args) {
        long total = 0;
        for (int n = 0; n < 50; n++) total += work(n, new Object[] {TEXT, new int[] {3, 4}, n});
        int shift = args.length;
        IntUnaryOperator lambda = n -> n << shift;
        Class<?> self = Victim.class;
        System.out.println(total + lambda.applyAsInt(self.getDeclaredMethods().length + self.getDeclaredFields().length));
        System.out.println(self.getDeclaredClasses().length + self.getNestMembers().length + self.getSimpleName().length());
    }
}
