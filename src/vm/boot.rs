//! Booting `java.base`, in the order that the library expects of HotSpot.
//!
//! A boot is interpreted, has fixed settings and sees nothing of the host but its packs, so it always ends in the
//! same state. That state is made once for each convention, and every run starts from a copy.

use super::core::{Core, LAUNCHER, MAIN_THREAD, call, cannot_start, fetch, initialize};
use super::{Arch, Status};
use crate::engine::Engine;
use crate::heap::Value;
use crate::host::{Host, MemoryHost, Sandbox};
use crate::library::{BOOT_PACK, INDEX_PACK, Library};
use crate::runtime::{Attempt, Runtime};

const SYSTEM: &str = "java/lang/System";
const THREAD: &str = "java/lang/Thread";
const GROUP: &str = "java/lang/ThreadGroup";
const UNSAFE_CONSTANTS: &str = "jdk/internal/misc/UnsafeConstants";

/// The VM makes objects of these classes by itself, with no `new` to initialise them.
const BEFORE_THE_THREAD: &[&str] = &["java/lang/String", SYSTEM, "java/lang/Class", GROUP, THREAD];
const BEFORE_PHASE_1: &[&str] = &["java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer"];
const BEFORE_PHASE_2: &[&str] = &[
    "java/lang/OutOfMemoryError",
    "java/lang/StackOverflowError",
    "java/lang/NullPointerException",
    "java/lang/ClassCastException",
    "java/lang/ArithmeticException",
    "java/lang/ArrayIndexOutOfBoundsException",
    "java/lang/invoke/MethodHandle",
    "java/lang/invoke/ResolvedMethodName",
    "java/lang/invoke/MemberName",
    "java/lang/invoke/MethodHandleNatives",
];
const AFTER_PHASE_3: &[&str] = &["java/lang/Shutdown", LAUNCHER];

pub fn boot(library: &Library, outer: &mut dyn Host, arch: Arch) -> Result<Core, Status> {
    let mut memory = MemoryHost::new();
    let host = &mut Sandbox { memory: &mut memory, outer };
    fetch(library, host, INDEX_PACK)?;
    fetch(library, host, BOOT_PACK)?;
    let runtime = with_main_thread(library).map_err(cannot_start)?;
    let mut core = Core { runtime, engine: Engine::new(arch) };

    initialize_all(&mut core, host, &[UNSAFE_CONSTANTS])?;
    core.with_packs(host, |core, _| describe_the_machine(&mut core.runtime))?;
    initialize_all(&mut core, host, BEFORE_THE_THREAD)?;
    construct_main_thread(&mut core, host)?;

    initialize_all(&mut core, host, BEFORE_PHASE_1)?;
    core.call(host, |runtime| call(runtime, [SYSTEM, "initPhase1", "()V"], &[]))?;
    initialize_all(&mut core, host, BEFORE_PHASE_2)?;
    let failed = core.call(host, |runtime| call(runtime, [SYSTEM, "initPhase2", "(ZZ)I"], &[true.into(); 2]))?;
    if failed.boolean() {
        let printed = host.memory.text(crate::host::Stream::Err);
        return Err(crate::runtime::Halt::Broken(format!("the module system could not start: {printed}")).into());
    }
    core.call(host, |runtime| call(runtime, [SYSTEM, "initPhase3", "()V"], &[]))?;
    initialize_all(&mut core, host, AFTER_PHASE_3)?;
    core.call(host, |runtime| call(runtime, [LAUNCHER, "warmUp", "()V"], &[]))?;
    core.tidy(host)?;
    Ok(core)
}

impl Core {
    /// Leaves no garbage in the heap, before it is copied many times.
    pub fn tidy(&mut self, host: &mut dyn Host) -> Result<(), Status> {
        self.call(host, |runtime| call(runtime, [LAUNCHER, "tidy", "()V"], &[])).map(drop)
    }
}

fn initialize_all(core: &mut Core, host: &mut dyn Host, classes: &[&str]) -> Result<(), Status> {
    for class in classes {
        core.call(host, |runtime| initialize(runtime, class))?;
    }
    Ok(())
}

/// `Thread`'s constructor asks for the current thread, so the object is the main thread's before it has been run.
fn with_main_thread(library: &Library) -> Attempt<Runtime> {
    let mut runtime = Runtime::new(library.clone())?;
    let (thread, object) =
        (runtime.threads.attach(&mut runtime.heap, false)?, runtime.new_object(runtime.known.thread)?);
    runtime.threads.bind(&mut runtime.heap, thread, object);
    Ok(runtime)
}

/// Runs the constructors of the system group, of the main group within it, and of the main thread within that.
fn construct_main_thread(core: &mut Core, host: &mut dyn Host) -> Result<(), Status> {
    let [system, main] = core.with_packs(host, |core, _| {
        let class = core.runtime.boot_class(GROUP)?;
        let groups = [core.runtime.new_object(class)?, core.runtime.new_object(class)?];
        Ok([core.runtime.heap.allocate_root(groups[0])?, core.runtime.heap.allocate_root(groups[1])?])
    })?;
    core.call(host, |runtime| call(runtime, [GROUP, "<init>", "()V"], &[runtime.heap.root(system).into()]))?;
    let thread = core.runtime.threads[MAIN_THREAD].object;
    for (class, object, parent) in [(GROUP, main, system), (THREAD, thread, main)] {
        core.call(host, |runtime| {
            let arguments = [runtime.heap.root(object), runtime.heap.root(parent), runtime.intern("main")?];
            call(
                runtime,
                [class, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"],
                &arguments.map(Value::from),
            )
        })?;
    }
    let main = core.runtime.threads.object(&core.runtime.heap, MAIN_THREAD);
    core.runtime.threads.bind(&mut core.runtime.heap, MAIN_THREAD, main);
    Ok(())
}

/// The class's initialiser has set its fields to zero, only so that javac would not take them for constants.
fn describe_the_machine(runtime: &mut Runtime) -> Attempt<()> {
    let class = runtime.boot_class(UNSAFE_CONSTANTS)?;
    runtime.set_static(class, "ADDRESS_SIZE0", 8);
    runtime.set_static(class, "PAGE_SIZE", 4096);
    runtime.set_static(class, "UNALIGNED_ACCESS", true);
    Ok(())
}
