//! A class is trusted for where its bytes came from, and `Unsafe` cannot give a reference the wrong type.

use crate::support::{Java, Run, assembler, host_with_library_class};
use siphon::events::EventBody;
use siphon::vm::{Jdk, Vm};

/// Prints the name of the error that an action throws, or else its result.
const TRY: &str = r#"
    interface Action { Object run() throws Throwable; }
    static void attempt(Action action) {
        try { IO.println(action.run()); } catch (Throwable thrown) { IO.println(thrown.getClass().getSimpleName()); }
    }
    static byte[] bytes(String name) throws IOException { return ClassLoader.getSystemResourceAsStream(name + ".bin").readAllBytes(); }
    static Object callRun(Class<?> type) throws Throwable {
        var inside = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
        return inside.findStatic(inside.ensureInitialized(type), "run", MethodType.methodType(Object.class)).invoke();
    }"#;

const FORGE: &str = ".method public static run:()Ljava/lang/Object;, iconst_1, areturn";

/// A program that has these classes as resources, each under a short name.
fn with_classes(members: &str, classes: &[(&str, &str, &str)]) -> Java {
    let mut java = Java::source(&format!("{TRY}\n{members}"));
    for (resource, name, members) in classes {
        let bytes = assembler::assemble(&format!(".class public {name}, {members}")).into_values().next().unwrap();
        java.program.files.insert(format!("{resource}.bin"), bytes);
    }
    java
}

#[test]
fn a_programs_class_in_the_boot_loader_is_checked_like_any_other() {
    let method = ".method public static run:()Ljava/lang/Object;";
    let classes = [
        ("forge", "siphon/Forge", FORGE),
        ("pragma", "org/vmmagic/pragma/Forge", FORGE),
        ("malformed", "siphon/Malformed", ".field public private twice I"),
        ("heir", "siphon/Heir", ".super java/lang/String"),
        ("private", "siphon/Private", &format!("{method}, ldc \"text\", getfield java/lang/String.value:[B, areturn")),
        (
            "internal",
            "siphon/Internal",
            &format!("{method}, invokestatic jdk/internal/misc/Unsafe.getUnsafe:()Ljdk/internal/misc/Unsafe;, areturn"),
        ),
        ("impostor", "siphon/PolicyDriver", ".field count I"),
        (
            "lookup",
            "siphon/Key",
            &format!(
                "{method}, invokestatic java/lang/invoke/MethodHandles.lookup:()Ljava/lang/invoke/MethodHandles$Lookup;, areturn"
            ),
        ),
    ];
    let main = r#"void main() throws Throwable {
        var beside = MethodHandles.privateLookupIn(siphon.Vm.class, MethodHandles.lookup());
        for (String name : List.of("forge", "malformed", "heir", "private", "internal", "impostor")) {
            attempt(() -> callRun(beside.defineClass(bytes(name))));
        }
        var pragmas = MethodHandles.privateLookupIn(org.vmmagic.pragma.Inline.class, MethodHandles.lookup());
        attempt(() -> callRun(pragmas.defineClass(bytes("pragma"))));
        // A class of its own there gives the program every privilege in the module, and so hidden classes.
        var whole = MethodHandles.privateLookupIn(siphon.Vm.class, (MethodHandles.Lookup) callRun(beside.defineClass(bytes("lookup"))));
        attempt(() -> whole.defineHiddenClass(bytes("forge"), true, MethodHandles.Lookup.ClassOption.NESTMATE));
    }"#;
    let errors = "VerifyError ClassFormatError IncompatibleClassChangeError IllegalAccessError IllegalAccessError \
        LinkageError VerifyError VerifyError ";
    with_classes(main, &classes).run().prints(&errors.replace(' ', "\n"));
}

#[test]
fn the_classes_that_the_library_makes_for_itself_are_its_own() {
    let text = r#"void main() throws Throwable {
        var many = MethodHandles.insertArguments(MethodHandles.empty(MethodType.methodType(void.class, long.class, float.class, int.class, double.class)), 0, 1L, 2f, 3, 4d);
        many.invoke();
        MethodHandleProxies.asInterfaceInstance(Runnable.class, many).run();
        java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (_, _, _) -> null);
        MethodHandles.lookup().findStatic(Class.class, "forName", MethodType.methodType(Class.class, String.class)).invoke("Main");
        java.lang.classfile.ClassFile.of().parse(Main.class.getResourceAsStream("Main.class").readAllBytes()).toDebugString();
        IO.println("" + Stream.of(1).map(it -> it + 1L).toList() + 1.5f + 'c' + 2L + true);
    }"#;
    let run = Java::source(&text.replace("Main.class.get", "getClass().get")).run().prints("[2]1.5c2true\n");
    let loads = run.events().filter_map(|event| if let EventBody::ClassLoad(it) = event { Some(it) } else { None });
    let (generated, _): (Vec<_>, Vec<_>) =
        loads.filter(|it| it.loader == "boot").partition(|it| it.source_file.is_none());
    let distrusted: Vec<_> = generated.iter().filter(|it| !it.jdk).map(|it| &it.class).collect();
    assert!(generated.len() > 10 && distrusted.is_empty(), "{distrusted:?}");
}

/// Runs a program that has the library's own all-powerful `Lookup`, as `LOOKUP`.
fn with_every_privilege(members: &str, flags: &str) -> Run {
    const LEND: &str = "
        .method public static run:()Ljava/lang/Object;
        getstatic java/lang/invoke/MethodHandles$Lookup.IMPL_LOOKUP:Ljava/lang/invoke/MethodHandles$Lookup;, areturn";
    let prelude = r#"static final MethodHandles.Lookup LOOKUP = (MethodHandles.Lookup) sure(() -> callRun(Class.forName("siphon.PolicyDriver")));
        static Object sure(Action action) { try { return action.run(); } catch (Throwable thrown) { throw new Error(thrown); } }"#;
    let java = with_classes(&format!("{prelude}\n{members}"), &[("forge", "siphon/Forge", FORGE)]).flags(flags);
    let vm = Vm::new(&Jdk::new(), java.settings, java.program).unwrap();
    Run::finish(vm, host_with_library_class("siphon/PolicyDriver", LEND))
}

#[test]
fn no_privilege_makes_the_programs_bytes_trusted() {
    let main = r#"void main() throws Throwable {
        var define = LOOKUP.unreflect(ClassLoader.class.getDeclaredMethod("defineClass1", ClassLoader.class, String.class, byte[].class, int.class, int.class, java.security.ProtectionDomain.class, String.class));
        attempt(() -> callRun((Class<?>) define.invoke(null, null, bytes("forge"), 0, bytes("forge").length, null, null)));
    }"#;
    with_every_privilege(main, "").prints("VerifyError\n");
}

#[test]
fn unsafe_cannot_forge_or_mistype_a_reference_in_any_tier() {
    let members = r#"
    static class Box { int[] numbers; Runnable task; static String name; }
    static MethodHandle unsafe(String name, Class<?> result, Class<?>... parameters) {
        return (MethodHandle) sure(() -> {
            Class<?> type = Class.forName("jdk.internal.misc.Unsafe");
            Object unsafe = LOOKUP.findStatic(type, "getUnsafe", MethodType.methodType(type)).invoke();
            return LOOKUP.findVirtual(type, name, MethodType.methodType(result, parameters)).bindTo(unsafe);
        });
    }
    static long offset(String name) {
        return (long) sure(() -> unsafe("objectFieldOffset", long.class, Class.class, String.class).invoke(Box.class, name));
    }
    static final MethodHandle PUT = unsafe("putReference", void.class, Object.class, long.class, Object.class),
        SWAP = unsafe("getAndSetReference", Object.class, Object.class, long.class, Object.class),
        CAS = unsafe("compareAndSetReference", boolean.class, Object.class, long.class, Object.class, Object.class),
        PUT_INT = unsafe("putInt", void.class, Object.class, long.class, int.class),
        GET = unsafe("getReference", Object.class, Object.class, long.class),
        COPY = unsafe("copyMemory0", void.class, Object.class, long.class, Object.class, long.class, long.class);
    static final long NUMBERS = offset("numbers"), TASK = offset("task"), NAME = offset("name");

    static Object intoField(Object it) throws Throwable { Box box = new Box(); PUT.invokeExact((Object) box, NUMBERS, it); return box.numbers.length; }
    static Object intoInterface(Object it) throws Throwable { Box box = new Box(); return (Object) SWAP.invokeExact((Object) box, TASK, it); }
    static Object intoStatic(Object it) throws Throwable { PUT.invokeExact((Object) Box.class, NAME, it); return Box.name.length(); }
    static Object intoArray(Object[] all, Object it) throws Throwable { return (boolean) CAS.invokeExact((Object) all, 16L, (Object) null, it); }

    void main() throws Throwable {
        for (int round = 0; round < 2; round++) {
            attempt(() -> intoField("text"));
            attempt(() -> intoInterface("text"));
            attempt(() -> intoStatic(new int[0]));
            attempt(() -> intoArray(new String[1], new int[0]));
            for (int i = 0; i < 3000; i++) {
                intoField(new int[0]);
                intoInterface(Thread.currentThread());
                intoStatic("text");
                intoArray(new String[1], "text");
            }
        }
        attempt(() -> PUT_INT.invoke(new Box(), NUMBERS, 64));
        attempt(() -> PUT_INT.invoke(new Box(), 0L, 64));
        attempt(() -> PUT_INT.invoke(new Object[1], 16L, 64));
        attempt(() -> PUT_INT.invoke(new int[1], 8L, 64));
        attempt(() -> PUT_INT.invoke(Box.class, NAME, 64));
        attempt(() -> GET.invoke(new int[] {64}, 16L));
        attempt(() -> COPY.invoke(new int[] {64}, 16L, new Object[1], 16L, 4L));
    }"#;
    let run = with_every_privilege(members, "-XX:CompileThreshold=200 -XX:+VerifyAccesses");
    let run = run.prints(&"InternalError\n".repeat(15));
    let failed_in_compiled_code = run.events().filter(|event| {
        matches!(event, EventBody::Deopt(it) if it.reason == "class_check" && it.frames[0].method.starts_with("Main::into"))
    });
    assert!(failed_in_compiled_code.count() >= 2);
}
