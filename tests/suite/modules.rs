//! The modules beside `java.base`: those that Siphon has for the sake of libraries, and those that it lacks.

use crate::support::{ARCHES, Java, assembler};
use siphon::events::EventBody;
use siphon::vm::FailureKind;

/// Each `.out` file is what OpenJDK prints.
#[test]
fn programs_print_what_they_print_on_openjdk() {
    for (name, arch) in ["Logging", "SqlTypes", "Xml", "UnsafeUses", "Beans"].into_iter().zip(ARCHES.iter().cycle()) {
        let path = format!("modules/{name}.java");
        Java::file(&path).arch(*arch).run().matches(&path);
    }
}

#[test]
fn each_descriptor_is_what_its_class_file_says() {
    let source = r#"import java.lang.module.*;
        void main() throws Exception {
            int same = 0;
            for (Module module : ModuleLayer.boot().modules()) {
                var read = ModuleDescriptor.read(module.getResourceAsStream("module-info.class"));
                if (read.equals(module.getDescriptor()) && read.hashCode() == module.getDescriptor().hashCode()) same++;
            }
            var again = Configuration.empty().resolve(ModuleFinder.ofSystem(), ModuleFinder.of(), Set.of("java.sql"));
            IO.println(same + " " + again.modules().size());
            try { java.util.logging.Level.parse("?"); } catch (Exception e) { IO.println(e.getStackTrace()[0].toString().split("/")[0]); }
        }"#;
    Java::source(source).run().prints("15 5\njava.logging\n");
}

#[test]
fn a_thread_dump_finds_the_monitors_of_compiled_and_inlined_frames() {
    let java = Java::source(
        r#"static final Object OUTER = new ArrayList<>();
        static void dump() {
            var info = java.lang.management.ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {Thread.currentThread().threadId()}, true, false)[0];
            for (var it : info.getLockedMonitors()) IO.println(it.getClassName() + " " + it.getLockedStackFrame().getMethodName());
        }
        @org.vmmagic.pragma.NoInline static void last(boolean now) { if (now) dump(); }
        synchronized void inner(Object lock, boolean now) { synchronized (lock) { last(now); } }
        boolean outer(Object lock, boolean now) { synchronized (OUTER) { inner(lock, now); } return siphon.Vm.inCompiledCode(); }
        void main() {
            for (int i = 0; i < 3000; i++) outer("lock", false);
            IO.println(outer("lock", true));
        }"#,
    );
    for arch in ARCHES {
        let run = java.clone().arch(arch).flags("-XX:CompileThreshold=200").run();
        run.prints("java.lang.String inner\nMain inner\njava.util.ArrayList outer\ntrue\n");
    }
}

#[test]
fn the_beans_tell_the_runs_own_figures() {
    let java = Java::source(
        r#"import java.lang.management.*;
        static Object kept;
        void main() throws Exception {
            var runtime = ManagementFactory.getRuntimeMXBean();
            var threads = ManagementFactory.getThreadMXBean();
            IO.println(runtime.getName() + " " + runtime.getInputArguments());
            for (int i = 0; i < 5000; i++) kept = new byte[1000];
            System.gc();
            Thread.sleep(5000);
            IO.println(runtime.getUptime() / 1000 + " " + threads.getCurrentThreadCpuTime());
            for (var it : ManagementFactory.getGarbageCollectorMXBeans()) IO.println(it.getCollectionCount());
        }"#,
    );
    let java = java.flags("-Dk=v -XX:-Inline -enableassertions -Xmx64m -XX:MaxInlineSize=20 -Xint");
    let run = java.run();
    let lines: Vec<&str> = run.out.lines().collect();
    assert_eq!(lines[0], "1@localhost [-Xint, -Xmx64m, -ea, -XX:MaxInlineSize=20, -XX:-Inline, -Dk=v]");
    let steps: u64 = lines[1].strip_prefix("5 ").unwrap().parse().unwrap();
    assert!((run.vm.cost() / 2..run.vm.cost()).contains(&steps), "{steps} of {}", run.vm.cost());
    let collections =
        |major| run.events().filter(|it| matches!(it, EventBody::Collection(it) if it.major == major)).count();
    assert!(collections(false) > 1);
    assert_eq!(lines[2..], [collections(false).to_string(), "1".into()]);
    java.run().prints(&run.out);
}

#[test]
fn a_thread_is_told_the_bytes_that_it_has_allocated() {
    let source = r#"static Object kept;
        record Point(int x) {}
        static final com.sun.management.ThreadMXBean BEAN =
            (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
        static long bytes(Runnable work) {
            long before = BEAN.getCurrentThreadAllocatedBytes();
            work.run();
            return BEAN.getCurrentThreadAllocatedBytes() - before;
        }
        static int unboxed(int x) { return new Point(x).x; }
        void main() throws Exception {
            Runnable large = () -> { for (int i = 0; i < 10_000; i++) kept = new byte[984]; };
            Runnable small = () -> { for (int i = 0; i < 10_000; i++) unboxed(i); };
            bytes(large);
            IO.println(bytes(large) + " " + (bytes(small) > 0) + " " + bytes(small));
            long mine = BEAN.getCurrentThreadAllocatedBytes(), all = BEAN.getTotalThreadAllocatedBytes();
            Thread other = Thread.ofPlatform().start(large);
            other.join();
            IO.println((BEAN.getCurrentThreadAllocatedBytes() - mine) / 10_000_000 + " "
                + (BEAN.getTotalThreadAllocatedBytes() - all) / 10_000_000 + " " + BEAN.getThreadAllocatedBytes(other.threadId()));
            IO.println(java.lang.instrument.Instrumentation.class.getModule());
        }"#;
    Java::source(source).run().prints("10000000 true 0\n0 1 -1\nmodule java.instrument\n");
}

#[test]
fn a_missing_module_can_be_caught() {
    let source = r#"class Button extends java.awt.Point {}
        void main() {
            try { IO.println(java.beans.Transient.class); } catch (NoClassDefFoundError absent) { IO.println(absent + " " + absent.getCause()); }
            try { new Button(); } catch (NoClassDefFoundError absent) { IO.println(absent.getMessage()); }
            try { Class.forName("javax.naming.Name"); } catch (ClassNotFoundException absent) { IO.println(absent.getMessage()); }
        }"#;
    Java::source(source).run().prints(
        "java.lang.NoClassDefFoundError: java/beans/Transient java.lang.ClassNotFoundException: java.beans.Transient\n\
         java/awt/Point\njavax.naming.Name\n",
    );
}

#[test]
fn a_missing_module_that_is_not_caught_ends_the_run_with_its_name() {
    let within = |body: &str| {
        format!("class Holder {{ static Object it = new java.awt.Point(); }} void main() throws Exception {{ {body} }}")
    };
    for source in [
        within("Class.forName(\"java.awt.Point\");"),
        within("new Thread(() -> IO.println(Holder.it)).start(); new Semaphore(0).acquire();"),
        within("CompletableFuture.supplyAsync(() -> Holder.it).get();"),
        within("try { IO.println(Holder.it); } catch (Error first) { IO.println(Holder.it); }"),
        "class Main extends java.awt.Point { void main() {} }".into(),
    ] {
        let run = Java::source(&source).run();
        assert_eq!(run.failure().kind, FailureKind::OutsideSubset, "{source}");
        assert!(run.failure().message.ends_with("module java.desktop, which holds java.awt.Point"), "{source}");
    }
}

#[test]
fn every_locale_property_applies() {
    let java = Java::source(
        "void main() {
            IO.print(Locale.getDefault());
            for (var category : Locale.Category.values()) IO.print(\" \" + Locale.getDefault(category));
        }",
    );
    for (flags, expected) in [
        (
            "-Duser.language=de -Duser.country=DE -Duser.variant=EURO -Duser.language.format=fr",
            "de_DE_EURO de_DE_EURO fr_DE_EURO",
        ),
        ("-Duser.language=sr -Duser.script=Latn -Duser.country.display=RS", "sr_US_#Latn sr_RS_#Latn sr_US_#Latn"),
        ("-Duser.region=CH_x -Duser.country=DE -Duser.variant.format=y", "en_CH_x en_CH_x en_CH_y"),
        ("-Duser.extensions.format=u-nu-thai", "en_US en_US en_US_#u-nu-thai"),
        ("-Duser.language=he -Djava.locale.useOldISOCodes=true", "iw_US iw_US iw_US"),
    ] {
        java.clone().flags(flags).run().prints(expected);
    }
}

#[test]
fn unsafe_and_its_kin_refuse_what_the_vm_relies_on() {
    let source = r#"import sun.misc.Unsafe;
    interface Action { void run() throws Throwable; }
    static class Own extends Thread { boolean flag; }
    static Unsafe unsafe;
    static int refused;
    static void refuses(String what, Action action) throws Throwable {
        try { action.run(); IO.println("allowed: " + what); } catch (UnsupportedOperationException | SecurityException expected) { refused++; }
    }
    static long offset(Class<?> type, String name) throws Exception { return unsafe.objectFieldOffset(type.getDeclaredField(name)); }
    void main() throws Throwable {
        var instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        unsafe = (Unsafe) instance.get(null);
        var handle = MethodHandles.zero(int.class);
        var every = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
        refuses("form", () -> unsafe.putObject(handle, offset(MethodHandle.class, "form"), null));
        refuses("type", () -> unsafe.compareAndSwapObject(handle, offset(MethodHandle.class, "type"), handle.type(), null));
        refuses("lookup", () -> unsafe.getObjectVolatile(unsafe.staticFieldBase(every), unsafe.staticFieldOffset(every)));
        refuses("box", () -> unsafe.getAndSetInt(1, offset(Integer.class, "value"), 2));
        refuses("backtrace", () -> unsafe.getObject(new Error(), offset(Throwable.class, "backtrace")));
        refuses("depth", () -> unsafe.putByte(new Error(), offset(Throwable.class, "depth") + 1, (byte) 1));
        refuses("overlap", () -> unsafe.putLong(new Own(), offset(Thread.class, "eetop") - 4, 1));
        refuses("string", () -> unsafe.getObject("text", offset(String.class, "value")));
        refuses("flag", () -> unsafe.putByte(new Own(), offset(Own.class, "flag"), (byte) 7));
        refuses("flags", () -> unsafe.putInt(new boolean[4], Unsafe.ARRAY_BOOLEAN_BASE_OFFSET, 7));
        var factory = sun.reflect.ReflectionFactory.getReflectionFactory();
        for (Class<?> type : List.of(String.class, Own.class, handle.getClass(), MethodType.class, Method.class, Module.class)) {
            refuses("an instance of " + type, () -> unsafe.allocateInstance(type));
            refuses("a constructor for " + type, () -> factory.newConstructorForSerialization(type, Object.class.getConstructor()));
            refuses("the fields of " + type, () -> factory.defaultReadObjectForSerialization(type));
        }
        refuses("a private constructor", () -> factory.newConstructorForSerialization(ServiceLoader.class, ServiceLoader.class.getDeclaredConstructors()[0]));
        var inside = MethodHandles.privateLookupIn(Unsafe.class, MethodHandles.lookup());
        refuses("a class in sun.misc", () -> inside.defineClass(ClassLoader.getSystemResourceAsStream("lodger.bin").readAllBytes()));

        boolean[] flags = new boolean[1];
        byte[] seen = new byte[1];
        unsafe.setMemory(flags, Unsafe.ARRAY_BOOLEAN_BASE_OFFSET, 1, (byte) 7);
        unsafe.copyMemory(flags, Unsafe.ARRAY_BOOLEAN_BASE_OFFSET, seen, Unsafe.ARRAY_BYTE_BASE_OFFSET, 1);
        IO.println(refused + " refused, and true is " + seen[0]);
    }"#;
    let mut java = Java::source(source).flags("-Dsun.misc.unsafe.memory.access=allow");
    let lodger = assembler::assemble(".class public sun/misc/Lodger").into_values().next().unwrap();
    java.program.files.insert("lodger.bin".into(), lodger);
    assert_eq!(java.run().prints("30 refused, and true is 1\n").err, "");
}
