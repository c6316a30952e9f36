//! The memory that emitted code shares with the engine, and through which helpers find their way back to the VM.

#![allow(unsafe_code)]

use crate::compiler::wasm::abi::exchange::{ARGUMENTS, CONTEXT, SIZE};
use crate::engine::Machine;
use crate::heap::{Scalar, Value};
use std::cell::Cell;

/// Emitted code writes these words while the engine holds a reference to them, so they are cells.
pub(super) struct Exchange(Box<[Cell<u64>]>);

impl Exchange {
    pub fn new() -> Exchange {
        Exchange(vec![Cell::new(0); SIZE as usize / 8].into())
    }

    /// In wasm's linear memory.
    pub fn address(&self) -> u32 {
        self.0.as_ptr().expose_provenance() as u32
    }

    #[inline(always)]
    fn place<T>(&self, offset: u32) -> *mut T {
        assert!(offset as usize <= SIZE as usize - size_of::<T>());
        self.0.as_ptr().cast_mut().wrapping_byte_add(offset as usize).cast()
    }

    #[inline(always)]
    pub fn get<T: Scalar>(&self, offset: u32) -> T {
        // SAFETY: the place is inside the block, and any bytes are a valid `T`.
        unsafe { self.place::<T>(offset).read_unaligned() }
    }

    #[inline(always)]
    pub fn set<T: Scalar>(&self, offset: u32, value: T) {
        // SAFETY: the place is inside the block, whose cells may be written through a shared reference.
        unsafe { self.place::<T>(offset).write_unaligned(value) }
    }
}

/// Lends the machine to the helpers while `emitted` runs.
#[inline]
pub(super) fn lending<T>(machine: &mut Machine, emitted: impl FnOnce() -> T) -> T {
    let context = machine.engine.emitted.exchange().place::<*mut Machine>(CONTEXT);
    // SAFETY: the place is inside the exchange, and is a cell.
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
