//! How a helper that emitted code has called finds its way back to the machine.

#![allow(unsafe_code)]

use crate::compiler::wasm::abi::exchange::{ARGUMENTS, CONTEXT};
use crate::engine::executing::machine::Machine;
use crate::heap::Value;

/// Lends the machine to the helpers while `emitted` runs.
#[inline]
pub(super) fn lending<T>(machine: &mut Machine, emitted: impl FnOnce() -> T) -> T {
    let context = machine.code.emitted.exchange().pointer::<*mut Machine>(CONTEXT);
    // SAFETY: the pointer is into the exchange, whose words may be written through a shared reference.
    unsafe { context.write_unaligned(machine) };
    emitted()
}

/// The exchange's address, as emitted code passes it to a helper. Nothing else can make one.
#[repr(transparent)]
pub(super) struct Context(*const u8);

impl Context {
    #[inline(always)]
    pub fn machine(&mut self) -> &mut Machine<'_> {
        // SAFETY: emitted code runs only inside `lending`, which holds the machine's one mutable borrow and does not
        // use it meanwhile. Helpers never call emitted code, so there is one of them at a time.
        unsafe { &mut *self.0.add(CONTEXT as usize).cast::<*mut Machine>().read_unaligned() }
    }

    #[inline(always)]
    pub fn machine_and_arguments(&mut self, count: u32) -> (&mut Machine<'_>, &[Value]) {
        // SAFETY: the exchange has an aligned word for each argument that a call can have, a `Value` is one word, and
        // only the caller of emitted code or that code itself writes them.
        let arguments = unsafe { std::slice::from_raw_parts(self.0.add(ARGUMENTS as usize).cast(), count as usize) };
        (self.machine(), arguments)
    }
}
