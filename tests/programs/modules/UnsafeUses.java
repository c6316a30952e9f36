import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import sun.misc.Signal;
import sun.misc.Unsafe;
import sun.reflect.ReflectionFactory;

/** What libraries do with jdk.unsupported. */
@SuppressWarnings("removal")
public class UnsafeUses {
    static class Pet extends RuntimeException {
        static String kind = "cat";
        final String name;
        volatile long meals = 5;

        Pet(String name) {
            this.name = name;
        }
    }

    static class Worker extends Thread {
        int done;
    }

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);

        Pet pet = (Pet) unsafe.allocateInstance(Pet.class);
        System.out.println(pet.name + " " + pet.meals + " " + pet.getStackTrace().length);
        unsafe.putObject(pet, unsafe.objectFieldOffset(Pet.class.getDeclaredField("name")), "Tom");
        unsafe.putObject(pet, unsafe.objectFieldOffset(Throwable.class.getDeclaredField("detailMessage")), "hungry");
        long meals = unsafe.objectFieldOffset(Pet.class.getDeclaredField("meals"));
        for (int i = 0; i < 20_000; i++) {
            unsafe.compareAndSwapLong(pet, meals, i, unsafe.getLongVolatile(pet, meals) + 1);
        }
        Field kind = Pet.class.getDeclaredField("kind");
        Object old = unsafe.getAndSetObject(unsafe.staticFieldBase(kind), unsafe.staticFieldOffset(kind), "dog");
        System.out.println(pet.name + " " + pet.meals + " " + pet.getMessage() + " " + old + " " + Pet.kind);

        Worker worker = new Worker();
        unsafe.getAndAddInt(worker, unsafe.objectFieldOffset(Worker.class.getDeclaredField("done")), 3);
        byte[] bytes = {1, 2, 0, 0, 0, 0, 0, 0};
        System.out.println(worker.done + " " + unsafe.getLong(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET));

        long block = unsafe.allocateMemory(8);
        unsafe.copyMemory(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, null, block, 8);
        ByteBuffer direct = ByteBuffer.allocateDirect(4);
        unsafe.putByte(unsafe.getLong(direct, unsafe.objectFieldOffset(Buffer.class.getDeclaredField("address"))), unsafe.getByte(block + 1));
        unsafe.freeMemory(block);
        System.out.println(direct.get(0));
        unsafe.invokeCleaner(direct);

        List<Integer> list = new ArrayList<>();
        list.add(1);
        System.out.println(((Object[]) unsafe.getObject(list, unsafe.objectFieldOffset(ArrayList.class.getDeclaredField("elementData")))).length);

        var constructor = ReflectionFactory.getReflectionFactory().newConstructorForSerialization(Pet.class, Object.class.getConstructor());
        System.out.println(((Pet) constructor.newInstance()).meals + " " + new Signal("TERM").getNumber());
    }
}
