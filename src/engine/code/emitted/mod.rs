//! Code as WebAssembly: which functions exist, and when more are emitted.
//!
//! Emitted code is a cache. It is no part of a VM's state, and whether a piece of code runs as wasm, or in the stepper
//! or the dispatch loop, shows in nothing but the time taken. So the choice is free to be practical: code is emitted,
//! together with whatever else is warm, once it has run often enough to repay the browser's work.

pub mod table;

mod exchange;

mod statistics;

pub mod templates;

mod records;

mod heat;

mod emission;

pub use emission::Toolchain;
pub use exchange::Exchange;
pub use records::{Recorded, Run, Stop};

use super::compiled::{CodeId, Position};
use super::interpreted::Decodings;
use super::record;
use crate::compiler::wasm::abi::Signature;
use crate::runtime::{MethodId, Runtime};
use rustc_hash::FxHashMap;
use statistics::Statistics;
use table::Slots;
use templates::Template;

/// One VM's emitted code. A copy of it is empty.
#[derive(Default)]
pub struct Emitted {
    /// Made at the first use. Its address and the heap's are baked into all the code.
    exchange: Option<Exchange>,
    heap: usize,
    /// What the frames on the host's stack may be charged together, on this host.
    stack_budget: u32,
    running: Option<Run>,
    functions: Vec<Functions>,
    methods: Vec<Interpreted>,
    /// Entry points and interpreted methods that are warm, and are to be in the next module.
    waiting: Vec<(CodeId, Option<Position>)>,
    waiting_methods: Vec<MethodId>,
    /// The heat that those methods have gained while they waited.
    waiting_heat: u64,
    cool_downs: u8,
    adapters: FxHashMap<Signature, u32>,
    slots: Slots,
    pub statistics: Statistics,
    /// Why no more will be emitted.
    notice: Option<String>,
}

/// What has been emitted for one compilation.
#[derive(Default)]
struct Functions {
    /// See [`crate::compiler::wasm::abi::frame_charge`]. It is 0 until there is some function.
    charge: u32,
    /// The table slot of the adapter for the method's signature.
    adapter: u32,
    method: EntryPoint,
    /// At loop headers, and after calls.
    within: Vec<(Position, EntryPoint)>,
}

/// Wasm cannot jump into the middle of a function, so each place at which compiled code is entered has one of its own.
#[derive(Clone, Copy, Default)]
struct EntryPoint {
    /// The table slot of its function, or 0.
    slot: u32,
    /// How often the stepper has had to go this way itself.
    heat: u32,
}

/// How an interpreted method stands.
#[derive(Default)]
struct Interpreted {
    template: Option<Box<Template>>,
    /// Since it was last emitted.
    heat: u32,
    /// Its invocations when they were last added to that.
    invocations: u32,
    emissions: u8,
    is_waiting: bool,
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

    #[inline(always)]
    pub fn exchange(&self) -> &Exchange {
        self.exchange.as_ref().expect("code has been emitted")
    }

    #[inline(always)]
    pub fn stack_budget(&self) -> u32 {
        self.stack_budget
    }

    pub fn adapter(&self, code: CodeId) -> u32 {
        self.functions[code.index()].adapter
    }

    /// The table slot of the function that starts at this loop header or after this call, or else at the method's entry.
    #[inline]
    pub fn function(&self, code: CodeId, at: Option<Position>) -> Option<u32> {
        let Functions { method, within, .. } = self.functions.get(code.index())?;
        let entry = at.map_or(Some(method), |at| within.iter().find(|(known, _)| *known == at).map(|(_, entry)| entry));
        entry.map(|entry| entry.slot).filter(|&slot| slot != 0)
    }

    #[inline]
    pub fn has_some_function(&self, code: CodeId) -> bool {
        self.functions.get(code.index()).is_some_and(|functions| functions.charge != 0)
    }

    #[inline]
    pub fn template(&self, method: MethodId) -> Option<&Template> {
        self.methods.get(method.index())?.template.as_deref()
    }

    /// Starts afresh if the VM is new, or is a copy, whose method records still name the original's functions.
    #[inline]
    pub fn follow_heap(&mut self, decodings: &Decodings, runtime: &mut Runtime) {
        if self.heap != runtime.heap.base() as usize {
            self.start_afresh(decodings, runtime);
        }
    }

    #[cold]
    fn start_afresh(&mut self, decodings: &Decodings, runtime: &mut Runtime) {
        *self = Emitted { heap: runtime.heap.base() as usize, ..Emitted::default() };
        for method in decodings.methods() {
            runtime.heap.set(runtime.classes.method(method).record.at(record::FUNCTION), 0u32);
        }
    }

    /// Takes the functions of code that has been freed out of the table.
    pub fn forget(&mut self, code: CodeId) {
        let Some(functions) = self.functions.get_mut(code.index()).map(std::mem::take) else { return };
        for entry in functions.within.into_iter().map(|(_, entry)| entry).chain([functions.method]) {
            self.slots.give_back(entry.slot);
        }
    }

    /// Takes an interpreted method's function out of use, when it no longer does what the instructions say.
    pub fn forget_template(&mut self, method: MethodId, runtime: &mut Runtime) {
        let Some(template) = self.methods.get_mut(method.index()).and_then(|it| it.template.take()) else { return };
        let function = runtime.classes.method(method).record.at(record::FUNCTION);
        if runtime.heap.get::<u32>(function) == template.slot {
            runtime.heap.set(function, 0u32);
        }
        self.slots.give_back(template.slot);
    }

    /// Sends the calls of an interpreted method to its function, if it has one and the tier policy has no need to see
    /// the next call.
    pub fn offer_template(&self, method: MethodId, runtime: &mut Runtime) {
        let method_record = runtime.classes.method(method).record;
        if let Some(template) = self.template(method)
            && record::is_below_trigger(&runtime.heap, method_record)
        {
            record::set_function(&mut runtime.heap, method_record, template.slot, template.adapter);
        }
    }

    fn entry_point(&mut self, code: CodeId, at: Option<Position>) -> &mut EntryPoint {
        if self.functions.len() <= code.index() {
            self.functions.resize_with(code.index() + 1, Functions::default);
        }
        let Functions { method, within, .. } = &mut self.functions[code.index()];
        let Some(at) = at else { return method };
        let index = within.iter().position(|&(known, _)| known == at).unwrap_or_else(|| {
            within.push((at, EntryPoint::default()));
            within.len() - 1
        });
        &mut within[index].1
    }
}
