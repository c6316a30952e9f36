import java.lang.reflect.Method;

/** Calls a method with the student's parameters, so that the answer is held against a real frame. */
public class Probe {
    static void f({{parameters}}) {
        System.out.println(x);
    }

    public static void main(String[] args) throws Exception {
        for (Method method : Probe.class.getDeclaredMethods()) {
            if (!method.getName().equals("f")) continue;
            Class<?>[] types = method.getParameterTypes();
            Object[] values = new Object[types.length];
            for (int i = 0; i < types.length; i++) values[i] = types[i].isPrimitive() ? 1 : "";
            method.invoke(null, values);
        }
    }
}
