//! Compiled code as WebAssembly: which functions exist, and when more are emitted.
//!
//! Emitted code is a cache. It is no part of a VM's state, and whether a piece of code runs as wasm or in the stepper
//! shows in nothing but the time taken. So the choice is free to be practical: code starts in the stepper, and is
//! emitted, together with whatever else is warm, once it has run often enough to repay the browser's work.

pub mod table;

mod exchange;

mod emission;

mod records;

pub use emission::Toolchain;
pub use records::Unwound;

use super::compiled::{CodeCache, CodeId, Position};
use super::record;
use crate::compiler::wasm::abi::Signature;
use crate::runtime::Runtime;
use exchange::Exchange;
use records::Running;
use rustc_hash::FxHashMap;
use table::Slots;

/// One VM's emitted code. A copy of it is empty.
#[derive(Default)]
pub struct Emitted {
    /// Made at the first use. Its address and the heap's are baked into all the code.
    exchange: Option<Exchange>,
    heap: usize,
    /// What the frames of one run may be charged together, on this host.
    stack_budget: u32,
    running: Option<Running>,
    functions: Vec<Functions>,
    /// Entry points that are warm but have no function yet.
    waiting: Vec<(CodeId, Option<Position>)>,
    adapters: FxHashMap<Signature, u32>,
    slots: Slots,
    /// The size of its modules, and the steps that have been charged in them.
    bytes: usize,
    steps: u64,
    /// Why no more will be emitted.
    notice: Option<String>,
}

/// What has been emitted for one compilation.
#[derive(Default)]
struct Functions {
    /// See [`crate::compiler::wasm::abi::frame_charge`].
    charge: u32,
    /// The table slot of the adapter for the method's signature.
    adapter: u32,
    method: EntryPoint,
    loops: Vec<(Position, EntryPoint)>,
}

/// Wasm cannot jump into the middle of a function, so a method's start and each loop header have one of their own.
#[derive(Clone, Copy, Default)]
struct EntryPoint {
    /// The table slot of its function, or 0.
    slot: u32,
    /// How often the stepper has had to go this way itself.
    heat: u32,
}

impl Clone for Emitted {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Emitted {
    /// For the user, once: why the stepper is running code that wasm should. It is no event, as it depends on the host.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    #[inline(always)]
    pub fn exchange(&self) -> &Exchange {
        self.exchange.as_ref().expect("code has been emitted")
    }

    #[inline(always)]
    pub fn stack_budget(&self) -> u32 {
        self.stack_budget
    }

    /// What a frame of this code takes from that budget.
    pub fn charge(&self, code: CodeId) -> u32 {
        self.functions[code.index()].charge
    }

    pub fn adapter(&self, code: CodeId) -> u32 {
        self.functions[code.index()].adapter
    }

    /// The table slot of the function that starts at this loop header, or else at the method's entry.
    #[inline]
    pub fn function(&mut self, code: CodeId, header: Option<Position>) -> Option<u32> {
        Some(self.entry_point(code, header).slot).filter(|&slot| slot != 0)
    }

    /// Starts afresh if the VM is new, or is a copy, whose method records still name the original's functions.
    #[inline]
    pub fn follow_heap(&mut self, cache: &CodeCache, runtime: &mut Runtime) {
        if self.heap != runtime.heap.base() as usize {
            self.start_afresh(cache, runtime);
        }
    }

    #[cold]
    fn start_afresh(&mut self, cache: &CodeCache, runtime: &mut Runtime) {
        *self = Emitted { heap: runtime.heap.base() as usize, ..Emitted::default() };
        for installed in cache.iter() {
            runtime.heap.set(runtime.classes.method(installed.compilation.method).record.at(record::FUNCTION), 0u32);
        }
    }

    /// Takes the functions of code that has been freed out of the table.
    pub fn forget(&mut self, code: CodeId) {
        let Some(functions) = self.functions.get_mut(code.index()).map(std::mem::take) else { return };
        for entry in functions.loops.into_iter().map(|(_, entry)| entry).chain([functions.method]) {
            self.slots.give_back(entry.slot);
        }
    }

    fn entry_point(&mut self, code: CodeId, header: Option<Position>) -> &mut EntryPoint {
        if self.functions.len() <= code.index() {
            self.functions.resize_with(code.index() + 1, Functions::default);
        }
        let Functions { method, loops, .. } = &mut self.functions[code.index()];
        let Some(header) = header else { return method };
        let index = loops.iter().position(|&(known, _)| known == header).unwrap_or_else(|| {
            loops.push((header, EntryPoint::default()));
            loops.len() - 1
        });
        &mut loops[index].1
    }
}
