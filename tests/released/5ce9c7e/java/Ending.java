/** Ends in the way that its argument names. */
public class Ending {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "own" -> System.exit(42);
            case "throw" -> throw new IllegalStateException("uncaught");
            case "process" -> new ProcessBuilder("true").start();
            case "deadlock" -> Thread.currentThread().join();
            default -> { while (true) {} }
        }
    }
}
