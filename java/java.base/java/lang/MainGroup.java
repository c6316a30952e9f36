package java.lang;

/** Makes the first two thread groups while the VM boots. Only this package may make a group without a parent. */
final class MainGroup {
    private MainGroup() {}

    static ThreadGroup create() {
        return new ThreadGroup(new ThreadGroup(), "main");
    }
}
