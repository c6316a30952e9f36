// Double dispatch over a tree.
public class Visitors {
    interface Visitor { int number(Num n); int sum(Sum s); }
    interface Expr { int accept(Visitor visitor); }
    record Num(int value) implements Expr { public int accept(Visitor visitor) { return visitor.number(this); } }
    record Sum(Expr left, Expr right) implements Expr { public int accept(Visitor visitor) { return visitor.sum(this); } }
    static class Evaluator implements Visitor {
        public int number(Num n) { return n.value(); }
        public int sum(Sum s) { return s.left().accept(this) + s.right().accept(this); }
    }
    static final Expr TREE = new Sum(new Sum(new Num(1), new Num(2)), new Num(3));

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 10_000; i++) sum += TREE.accept(new Evaluator());
        System.out.println(sum);
    }
}
