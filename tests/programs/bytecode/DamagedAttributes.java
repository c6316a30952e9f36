import java.io.*;
import java.lang.annotation.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.function.*;

// Damages each attribute of a few classes in several ways, and prints the class of the error that each damage gives.
public class DamagedAttributes {
    @Retention(RetentionPolicy.RUNTIME) @Target({ElementType.TYPE_USE, ElementType.PARAMETER, ElementType.METHOD, ElementType.FIELD})
    @interface Seen { int value() default 1; }
    @Target({ElementType.TYPE_USE, ElementType.PARAMETER, ElementType.METHOD, ElementType.FIELD})
    @interface Unseen {}

    sealed interface Sealed permits Point {}
    @Seen @Unseen @Deprecated record Point<T>(@Seen @Unseen T x) implements Sealed {}
    static class Plain<T> {
        @Seen @Unseen @Deprecated static final int CONSTANT = 7;
        final int own = 8;
        List<T> list;

        @Deprecated int count(List<T> items, long more) throws IOException { return items == null ? 0 : 1; }
    }

    static final List<String> NAMES = List.of("ConstantValue", "Exceptions", "MethodParameters", "Synthetic", "Deprecated",
            "SourceFile", "SourceDebugExtension", "InnerClasses", "LineNumberTable", "LocalVariableTable",
            "LocalVariableTypeTable", "Signature", "EnclosingMethod", "RuntimeVisibleAnnotations", "AnnotationDefault",
            "BootstrapMethods", "NestHost", "NestMembers", "Record", "PermittedSubclasses");

    /** Some bytes and then a table of attributes: the body of `Code`, a record's component, or a whole member. */
    record Table(String owner, byte[] head, List<Attribute> attributes) {}
    record Attribute(int name, byte[] body, List<Table> tables) {}

    final List<String> texts = new ArrayList<>(List.of(""));
    final List<Table> all = new ArrayList<>(), parts = new ArrayList<>();
    final ByteBuffer in;
    final byte[] pool;

    DamagedAttributes(Class<?> type) throws IOException {
        in = ByteBuffer.wrap(type.getResourceAsStream(type.getName() + ".class").readAllBytes());
        for (int count = in.position(8).getChar(); texts.size() < count; ) {
            int tag = in.get();
            byte[] entry = take(switch (tag) { case 1 -> in.getChar(); case 5, 6 -> 8; case 7, 8, 16 -> 2; case 15 -> 3; default -> 4; });
            texts.addAll(Collections.nCopies(tag == 5 || tag == 6 ? 2 : 1, new String(entry)));
        }
        pool = Arrays.copyOfRange(in.array(), 10, in.position());
        byte[] head = take(8 + 2 * in.getChar(in.position() + 6));
        // What lies between two members is kept as the start of the second.
        for (String kind : List.of("field", "method")) {
            int count = in.getChar(in.position());
            head = join(head, take(2));
            for (int i = 0; i < count; i++, head = new byte[0]) {
                String name = texts.get(in.getChar(in.position() + 2));
                parts.add(table(kind + " " + name, join(head, take(6))));
            }
        }
        parts.add(table("class", head));
    }

    byte[] take(int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    static byte[] join(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length).put(first).put(second).array();
    }

    Table table(String owner, byte[] head) {
        Table table = new Table(owner, head, new ArrayList<>());
        for (int count = in.getChar(); count > 0; count--) {
            int name = in.getChar(), length = in.getInt(), at = in.position();
            List<Table> inner = new ArrayList<>();
            if (texts.get(name).equals("Code")) {
                int handlers = 8 + in.getInt(at + 4);
                inner.add(table("code of " + owner, take(handlers + 2 + 8 * in.getChar(at + handlers))));
            } else if (texts.get(name).equals("Record")) {
                inner.add(table("component", take(6)));
            }
            table.attributes.add(new Attribute(name, take(at + length - in.position()), inner));
        }
        all.add(table);
        return table;
    }

    static byte[] bytesOf(List<Table> tables) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);
        for (Table table : tables) {
            out.write(table.head);
            out.writeShort(table.attributes.size());
            for (Attribute attribute : table.attributes) {
                byte[] body = join(bytesOf(attribute.tables), attribute.body);
                out.writeShort(attribute.name);
                out.writeInt(body.length);
                out.write(body);
            }
        }
        return bytes.toByteArray();
    }

    /** The start of the file, with a constant added for each of `NAMES`. */
    byte[] start() throws IOException {
        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);
        out.write(in.array(), 0, 8);
        out.writeShort(texts.size() + NAMES.size());
        out.write(pool);
        for (String name : NAMES) {
            out.write(1);
            out.writeUTF(name);
        }
        return bytes.toByteArray();
    }

    static String outcome(byte[] file) {
        try {
            new ClassLoader(null) {
                @Override
                protected Class<?> findClass(String name) throws ClassNotFoundException {
                    // `Point` implements an interface, which has to be in its own loader.
                    try (var other = DamagedAttributes.class.getResourceAsStream(name + ".class")) {
                        return define(other.readAllBytes());
                    } catch (IOException | NullPointerException missing) {
                        throw new ClassNotFoundException(name);
                    }
                }

                Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
            }.define(file);
            return "loads";
        } catch (LinkageError error) {
            return error.getClass().getName();
        }
    }

    Map<String, List<Attribute>> damages(Attribute it, boolean everyName) {
        Function<byte[], List<Attribute>> with = body -> List.of(new Attribute(it.name, body, it.tables));
        Map<String, List<Attribute>> damages = new LinkedHashMap<>();
        damages.put("as it is", List.of(it));
        damages.put("twice", List.of(it, it));
        damages.put("empty", List.of(new Attribute(it.name, new byte[0], List.of())));
        damages.put("only a count of 0", List.of(new Attribute(it.name, new byte[2], List.of())));
        for (int change : new int[] {-2, -1, 1, 2, 8}) {
            if (it.body.length + change >= 0) damages.put("length " + change, with.apply(Arrays.copyOf(it.body, it.body.length + change)));
        }
        for (int change : new int[] {-1, 1}) {
            byte[] body = it.body.clone();
            if (body.length < 2) continue;
            body[1] += change;
            damages.put("first number " + change, with.apply(body));
        }
        for (int i = 0; everyName && i < NAMES.size(); i++) {
            Attribute none = new Attribute(texts.size() + i, new byte[2], List.of());
            damages.put("before an empty " + NAMES.get(i), List.of(it, none));
            damages.put("before two of " + NAMES.get(i), List.of(it, none, none));
            damages.put("before a short " + NAMES.get(i), List.of(it, new Attribute(none.name, new byte[1], List.of())));
        }
        return damages;
    }

    void report(String name, int version, StringBuilder report) throws IOException {
        byte[] start = start();
        start[7] = (byte) version;
        for (Table table : all) {
            List<Attribute> sound = List.copyOf(table.attributes);
            for (int i = 0; i < sound.size(); i++) {
                boolean everyName = i == 0 && table.owner.matches("class|component|.*(count|CONSTANT|own)");
                for (var damage : damages(sound.get(i), everyName).entrySet()) {
                    table.attributes.remove(i);
                    table.attributes.addAll(i, damage.getValue());
                    report.append(String.join(", ", name, "version " + version, table.owner, texts.get(sound.get(i).name), damage.getKey()));
                    report.append(": ").append(outcome(join(start, bytesOf(parts)))).append('\n');
                    table.attributes.clear();
                    table.attributes.addAll(sound);
                }
            }
        }
    }

    public static void main(String[] args) throws IOException {
        var report = new StringBuilder();
        class Local {}
        for (Class<?> type : List.of(Seen.class, Sealed.class, Point.class, Local.class)) {
            new DamagedAttributes(type).report(type.getSimpleName(), 69, report);
        }
        for (int version : new int[] {48, 50, 69}) new DamagedAttributes(Plain.class).report("Plain", version, report);
        System.out.print(report);
    }
}
