public class Driver {
    public static void main(String[] args) {
        System.out.println(Twice.of(-7) + " " + Twice.of(0) + " " + Twice.of(21));
    }
}
