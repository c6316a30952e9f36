//! `Runtime`, `Shutdown`, and the little that a program may learn of its own process.

use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::Value;
use crate::runtime::{Attempt, Halt, Interrupt};

pub(super) fn register(table: &mut NativeTable) {
    table.add(
        "java/lang/Runtime",
        [
            // Programs size their pools by half of this, or by one less, and a pool of none is an error.
            ("availableProcessors", Native::leaf(|_| Ok(2.into()))),
            ("maxMemory", Native::leaf(|call| Ok(bytes(call.runtime.heap.limit())))),
            ("totalMemory", Native::leaf(|call| Ok(bytes(call.runtime.heap.committed())))),
            (
                "freeMemory",
                Native::ordinary(|call| Ok(bytes(call.runtime.heap.committed() - call.runtime.heap.used()))),
            ),
            ("gc", Native::ordinary(collect)),
        ],
    );
    table.add(
        "java/lang/Shutdown",
        [
            ("beforeHalt", Native::nothing()),
            ("halt0", Native::ordinary(|call| Err(Interrupt::halt(Halt::Exit(call.int(0)))))),
            // It would start the whole logging framework, only to find that its level is off.
            ("logRuntimeExit", Native::nothing()),
        ],
    );
    // The launcher listens for signals: see `Launcher.exitOnSignal`.
    table.add("java/lang/Terminator", [("setup", Native::nothing())]);
    table.add("java/lang/ProcessEnvironment", [("environ", Native::leaf(environment))]);
    // Reading the environment initialises this class too.
    table.add("java/lang/ProcessImpl", [("init", Native::nothing())]);
    table.add("java/lang/ProcessHandleImpl$Info", [("info0", Native::nothing())]);
    table.add(
        "java/lang/ProcessHandleImpl",
        [
            ("initNative", Native::nothing()),
            ("getCurrentPid0", Native::leaf(|_| Ok(1i64.into()))),
            // The result is a start time, where 0 is "unknown" and -1 "no such process".
            ("isAlive0", Native::leaf(|call| Ok(if call.long(0) == 1 { 0i64 } else { -1 }.into()))),
        ],
    );
}

fn bytes(count: u32) -> Value {
    i64::from(count).into()
}

fn collect(call: &mut NativeCall) -> Attempt<Value> {
    call.collect_afterwards();
    Ok(Value::VOID)
}

/// There are no environment variables, since a run must not depend on where it happens.
fn environment(call: &mut NativeCall) -> Attempt<Value> {
    Ok(call.runtime.new_ref_array(call.runtime.known.byte_array, &[])?.into())
}
