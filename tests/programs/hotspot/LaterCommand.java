// Of two commands, the later wins.
// Flags: -XX:CompileCommand=dontinline,*::f* -XX:CompileCommand=inline,*::first -XX:CompileCommand=inline,*::g* -XX:CompileCommand=dontinline,*::given -XX:CompileCommand=exclude,*::gone
public class LaterCommand {
    static int first(int x) { return x + 1; }
    static int further(int x) { return x + 2; }
    static int given(int x) { return x + 3; }
    static int gone(int x) { return x + 4; }
    static int good(int x) { return x + 5; }
    static int work(int i) { return first(i) + further(i) + given(i) + gone(i) + good(i); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
