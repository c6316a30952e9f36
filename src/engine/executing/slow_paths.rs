//! What compiled code asks of the runtime, in the same way on both back ends.

use crate::heap::{Cell, Ref};
use crate::runtime::{HandleIntrinsic, Runtime, ThreadId};

/// The record of the method that a method-handle linker calls, given its first and last arguments.
pub(super) fn link(runtime: &Runtime, linker: HandleIntrinsic, first: Ref, last: Ref) -> Option<Cell> {
    runtime.linker_target(linker, first, last).ok().map(|method| runtime.classes.method(method).record)
}

pub fn unlock(runtime: &mut Runtime, thread: ThreadId, object: Ref) {
    runtime.monitor_exit(thread, object).expect("only code whose locks pair up is compiled");
}
