// Selection and subtyping in the corners: default methods, deep hierarchies, covariant arrays and packed fields.
import java.io.Serializable;

public class Dispatch {
    interface Top { default String name() { return "top"; } }
    interface Left extends Top { default String name() { return "left"; } }
    interface Right extends Top {}
    interface Again extends Left { String name(); }
    static class Diamond implements Right, Left {}
    static abstract class Partial implements Again { String twice() { return name() + name(); } }
    static class Whole extends Partial { public String name() { return "whole"; } }
    static class Base { public String name() { return "base"; } }
    static class ClassWins extends Base implements Left {}
    static class Super extends Diamond { public String name() { return "super " + super.name(); } }

    static class D1 { byte a = 1; }
    static class D2 extends D1 { long b = 2; short c = 3; }
    static class D3 extends D2 { Object d = "4"; byte e = 5; }
    static class D4 extends D3 { double f = 6; char g = '7'; boolean h = true; }
    static class D5 extends D4 {}
    static class D6 extends D5 {}
    static class D7 extends D6 {}
    static class D8 extends D7 {}
    static class D9 extends D8 implements Left {}
    static class D10 extends D9 {}

    public static void main(String[] args) {
        for (Top top : new Top[] {new Diamond(), new Whole(), new ClassWins(), new Super(), new D10(), new Right() {}}) {
            System.out.println(top.name());
        }
        System.out.println(new Whole().twice());
        D10 deep = new D10();
        System.gc();
        System.out.println("" + deep.a + deep.b + deep.c + deep.d + deep.e + deep.f + deep.g + deep.h);
        Class<?>[] types = {
            Object.class, D1.class, D7.class, D8.class, D9.class, D10.class, Top.class, Left.class, Cloneable.class,
            Object[].class, D1[].class, D7[].class, D9[].class, D10[].class, Top[].class, Left[].class,
            Serializable[].class, Object[][].class, D10[][].class, Left[][].class, int[].class, int[][].class,
            long[].class, int.class, void.class,
        };
        for (Class<?> sub : types) {
            StringBuilder row = new StringBuilder();
            for (Class<?> sup : types) row.append(sup.isAssignableFrom(sub) ? 'x' : '.');
            System.out.println(row + " " + sub.getSimpleName() + " " + sub.getModifiers());
        }
    }
}
