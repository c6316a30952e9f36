// What happens to objects once nothing holds them: finalisers, interned strings, open files and direct buffers.
import java.io.FileInputStream;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

@SuppressWarnings("removal")
public class Afterlife {
    static final CountDownLatch ALL_GONE = new CountDownLatch(30_000);
    static final AtomicInteger REVIVALS = new AtomicInteger();
    static volatile Phoenix revived;

    static class Counted {
        @Override
        protected void finalize() {
            ALL_GONE.countDown();
            throw new IllegalStateException("which nobody sees");
        }
    }

    static class Heir extends Counted {}

    static class Phoenix {
        final int[] ashes = {1, 2, 3};

        @Override
        protected void finalize() {
            REVIVALS.incrementAndGet();
            revived = this;
        }
    }

    static void collect() throws InterruptedException {
        System.gc();
        System.runFinalization();
        Thread.sleep(100);
    }

    public static void main(String[] args) throws Exception {
        // Hot enough to be compiled, where the objects must not be optimised away.
        for (int i = 0; i < 30_000; i++) new Heir();
        WeakReference<Phoenix> weak = new WeakReference<>(new Phoenix());
        collect();
        ALL_GONE.await();
        while (revived == null) collect();
        System.out.println("revived with " + revived.ashes[2] + ", weakly " + weak.get());
        revived = null;
        collect();
        System.out.println("finalised " + REVIVALS + " time");

        String kept = new StringBuilder("ke").append("pt later").toString().intern();
        WeakReference<String> dropped = new WeakReference<>(("dropped" + args.length).intern());
        for (int i = 0; i < 20_000; i++) Integer.toHexString(i).intern();
        collect();
        System.out.println((kept == "kept later") + " " + dropped.get());

        Path file = Files.createTempFile("afterlife", null);
        for (int i = 0; i < 6000; i++) new FileInputStream(file.toFile());
        Files.delete(file);
        for (int i = 0; i < 40; i++) ByteBuffer.allocateDirect(8 << 20);
        System.out.println("nothing ran out");
    }
}
