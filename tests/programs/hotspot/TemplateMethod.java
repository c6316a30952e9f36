// An abstract class calls the steps that its subclasses supply.
public class TemplateMethod {
    abstract static class Job {
        int run(int x) { return finish(step(x)); }
        abstract int step(int x);
        int finish(int x) { return x & 255; }
    }
    static class Doubling extends Job { int step(int x) { return 2 * x; } }
    static class Squaring extends Job { int step(int x) { return x * x; } }
    static final Job[] JOBS = { new Doubling(), new Squaring() };
    static int work(int i) { return JOBS[i & 1].run(i); }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += work(i);
        System.out.println(sum);
    }
}
