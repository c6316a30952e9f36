public class Main {
    public static void main(String[] args) {
        String only = args.length > 0 ? args[0] : "";
        if (!only.equals("second")) {
            System.out.print("first(4, 5) = ");
            System.out.println(Lost.first(4, 5));
        }
        if (!only.equals("first")) {
            System.out.print("second({{n}}) = ");
            System.out.println(Lost.second({{n}}));
        }
    }
}
