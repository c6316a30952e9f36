//! What the library asks about the VM beneath it, mostly about features that Siphon does not have.

use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, Interrupt, LoaderId, Resume};

const NANOS_PER_SECOND: i128 = 1_000_000_000;

pub(super) fn register(table: &mut NativeTable) {
    let user = Native::leaf(|_| Ok(1000i64.into()));
    table.add("jdk/internal/misc/VM", ["getuid", "geteuid", "getgid", "getegid"].map(|name| (name, user)));
    table.add(
        "jdk/internal/misc/VM",
        [
            ("getNanoTimeAdjustment", Native::ordinary(nano_time_adjustment)),
            ("latestUserDefinedLoader0", Native::ordinary(latest_user_defined_loader)),
            ("getRuntimeArguments", Native::leaf(runtime_arguments)),
        ],
    );
    // As under `java -Xrs`, no handler can be set, and a library that tries gets an exception that it expects.
    table.add(
        "jdk/internal/misc/Signal",
        [("findSignal0", Native::leaf(signal_number)), ("handle0", Native::leaf(|_| Ok((-1i64).into())))],
    );
    table.add("jdk/internal/perf/Perf", [("createLong", Native::ordinary(new_counter))]);

    let mut nothing = |class, names: &[&'static str]| table.add(class, names.iter().map(|&it| (it, Native::nothing())));
    nothing("jdk/internal/misc/VM", &["initialize"]);
    nothing(
        "jdk/internal/misc/CDS",
        &["getCDSConfigStatus", "initializeFromArchive", "getRandomSeedForDumping", "needsClassInitBarrier0"],
    );
    nothing("jdk/internal/misc/PreviewFeatures", &["isPreviewEnabled"]);
    // Without continuations, a virtual thread is an ordinary one.
    nothing("jdk/internal/vm/ContinuationSupport", &["isSupported0"]);
    // Addresses can be parsed and compared without a network, and `SecureRandom` asks for its interfaces.
    nothing("java/net/InetAddress", &["init", "isIPv6Supported"]);
    nothing("java/net/Inet4Address", &["init"]);
    nothing("java/net/Inet6Address", &["init"]);
    nothing("java/net/NetworkInterface", &["init", "getAll"]);
    table.add("java/net/InetAddress", [("isIPv4Available", Native::leaf(|_| Ok(true.into())))]);
}

fn runtime_arguments(call: &mut NativeCall) -> Attempt<Value> {
    let flags = call.runtime.settings.as_flags();
    Ok(call.runtime.new_string_array(&flags)?.into())
}

/// Linux's number for a signal, or -1.
fn signal_number(call: &mut NativeCall) -> Attempt<Value> {
    const NAMES: &str = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP \
        TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS";
    let name = call.string(call.object(0)?);
    Ok(NAMES.split(' ').position(|known| known == name).map_or(-1, |index| index as i32 + 1).into())
}

/// The nanoseconds since a given second, or -1 if that is more than 2^32 seconds away.
fn nano_time_adjustment(call: &mut NativeCall) -> Attempt<Value> {
    let since = i128::from(call.runtime.clock.read(call.host, call.runtime.steps))
        - i128::from(call.long(0)) * NANOS_PER_SECOND;
    Ok(if since.abs() < NANOS_PER_SECOND << 32 { since as i64 } else { -1 }.into())
}

/// Deserialisation looks for classes with the nearest loader on the stack that is not the JDK's.
fn latest_user_defined_loader(call: &mut NativeCall) -> Attempt<Value> {
    let mut loaders = call.stack().map(|frame| call.runtime.classes.holder(frame.method).loader);
    let nearest = loaders.find(|&loader| loader != LoaderId::BOOT);
    Ok(nearest.map_or(Ref::NULL, |loader| call.runtime.loader_object(loader)).into())
}

/// No tool can attach to read a performance counter, so any eight bytes will do for one.
fn new_counter(call: &mut NativeCall) -> Attempt<Value> {
    let allocate = call.runtime.library_method("java/nio/ByteBuffer", "allocate", "(I)Ljava/nio/ByteBuffer;")?;
    call.runtime.initialize(call.thread, call.runtime.classes.method(allocate).class)?;
    Err(Interrupt::call(allocate, vec![8.into()], Vec::new(), Resume::Return))
}
