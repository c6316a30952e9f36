//! Decides when code is worth emitting, and installs each batch.

use super::Emitted;
use super::exchange::Exchange;
use super::table::{self, Slots};
use crate::compiler::wasm::abi::{self, Helper, Signature, exchange::YOUNGEST};
use crate::compiler::wasm::{Batch, Surroundings, Unit};
use crate::engine::code::compiled::{CodeCache, CodeId, Position};
use crate::engine::code::record;
use crate::host::Host;
use crate::runtime::{MethodId, Runtime};

/// Browsers run out of address space for code at about ten thousand modules.
const MOST_MODULES: u32 = 3000;
/// For one VM. Machine code takes several times as much.
const MOST_BYTES: usize = 48 << 20;
/// An entry point joins the next batch once it is this many times less hot than would start one.
const WARM_DIVISOR: u32 = 16;

/// What it takes to emit a module and to instantiate it.
pub struct Toolchain<'a> {
    pub runtime: &'a mut Runtime,
    pub host: &'a mut dyn Host,
    pub cache: &'a CodeCache,
    pub is_leaf: &'a dyn Fn(&Runtime, MethodId) -> bool,
    /// The table slot of each [`Helper`].
    pub helpers: [u32; Helper::COUNT],
}

impl Toolchain<'_> {
    fn instantiate(&mut self, module: &[u8]) -> Result<(), String> {
        self.host.instantiate(module).map_err(|error| format!("WebAssembly was refused ({error})"))
    }
}

/// A function that will be in the table once its module has been instantiated.
struct Placed {
    code: CodeId,
    header: Option<Position>,
    slot: u32,
}

impl Emitted {
    /// Counts a run of an entry point that has no function. Returns whether it is time for [`Self::emit_waiting`].
    pub fn warm_up(&mut self, code: CodeId, header: Option<Position>, threshold: u32) -> bool {
        let entry = self.entry_point(code, header);
        entry.heat = entry.heat.saturating_add(1);
        let (heat, hot) = (entry.heat, threshold.max(1));
        if heat == hot.div_ceil(WARM_DIVISOR) {
            self.waiting.push((code, header));
        }
        heat == hot && !self.waiting.is_empty() && self.notice.is_none()
    }

    #[cold]
    pub fn emit_waiting(&mut self, mut tools: Toolchain) {
        if let Err(reason) = self.measure_stack(&mut tools).and_then(|()| self.emit(&mut tools)) {
            self.notice = Some(format!("Compiled code now runs in the stepper, which is slower: {reason}."));
        }
    }

    fn emit(&mut self, tools: &mut Toolchain) -> Result<(), String> {
        let (module, placed) = self.assemble(tools)?;
        if !placed.is_empty() {
            tools.instantiate(&module)?;
            self.slots.count_module();
            self.bytes += module.len();
        }
        for Placed { code, header, slot } in placed {
            self.entry_point(code, header).slot = slot;
            if header.is_none() {
                let method = tools.runtime.classes.method(tools.cache[code].compilation.method).record;
                tools.runtime.heap.set(method.at(record::FUNCTION), slot);
                tools.runtime.heap.set(method.at(record::ADAPTER), self.adapter(code));
            }
        }
        Ok(())
    }

    fn new_batch<'a>(&mut self, tools: &'a Toolchain, is_leaf: &'a dyn Fn(MethodId) -> bool) -> Batch<'a> {
        Batch::new(Surroundings {
            runtime: tools.runtime,
            heap: tools.runtime.heap.base().expose_provenance() as u32,
            exchange: self.exchange.get_or_insert_with(Exchange::new).address(),
            helpers: tools.helpers,
            is_leaf,
        })
    }

    /// Sets the stack budget from how far the probes get. That is found out once for each of the host's threads.
    fn measure_stack(&mut self, tools: &mut Toolchain) -> Result<(), String> {
        /// An engine's later tiers may take more for a frame than the probe did, and the helpers need room too.
        const MARGIN: u32 = 3;
        /// Some engines spend most on the fixed part of a frame, and others on each value.
        const VALUES: [u32; 2] = [2, 48];
        thread_local!(static BUDGET: std::cell::Cell<Option<u32>> = const { std::cell::Cell::new(None) });

        if BUDGET.get().is_none() {
            let slots = [self.slots.take()?, self.slots.take()?];
            let mut batch = self.new_batch(tools, &|_| false);
            for (values, slot) in VALUES.into_iter().zip(slots) {
                batch.add_probe(values, slot);
            }
            let module = batch.finish();
            tools.instantiate(&module)?;
            let wanted = MARGIN * abi::STACK_BUDGET;
            let reached = slots.map(|slot| {
                table::call_until_overflow(slot, wanted);
                wanted - self.exchange().get::<i32>(YOUNGEST).max(0) as u32
            });
            BUDGET.set(reached.into_iter().min().map(|room| room / MARGIN / 8 * 8));
        }
        self.stack_budget = BUDGET.get().unwrap_or(0);
        Ok(())
    }

    fn assemble(&mut self, tools: &Toolchain) -> Result<(Vec<u8>, Vec<Placed>), String> {
        if Slots::modules_in_process() >= MOST_MODULES || self.bytes >= MOST_BYTES {
            let megabytes = MOST_BYTES >> 20;
            return Err(format!("the limit of {MOST_MODULES} modules or {megabytes} MB of WebAssembly is reached"));
        }
        let runtime = &*tools.runtime;
        let is_leaf = |method| (tools.is_leaf)(runtime, method);
        let mut batch = self.new_batch(tools, &is_leaf);
        let mut placed = Vec::new();
        for (code, header) in std::mem::take(&mut self.waiting) {
            let Some(installed) = tools.cache.get(code) else { continue };
            let compilation = &installed.compilation;
            let is_current =
                record::code(&runtime.heap, runtime.classes.method(compilation.method).record) == Some(code);
            let charge = abi::frame_charge(compilation, installed.layout.frame_bytes);
            if header.is_none() && !is_current || charge > abi::LARGEST_CHARGE {
                continue;
            }
            let (slot, block) = (self.slots.take()?, header.map(|at| installed.program.place(at).0));
            batch.add(Unit { compilation, code: code.raw(), charge, header: block }, slot);
            placed.push(Placed { code, header, slot });
            self.functions[code.index()].charge = charge;
            if header.is_none() {
                self.functions[code.index()].adapter =
                    self.adapter_for(Signature::of(compilation, runtime), &mut batch)?;
            }
        }
        Ok((batch.finish(), placed))
    }

    fn adapter_for(&mut self, signature: Signature, batch: &mut Batch) -> Result<u32, String> {
        if let Some(&slot) = self.adapters.get(&signature) {
            return Ok(slot);
        }
        let slot = self.slots.take()?;
        batch.add_adapter(&signature, slot);
        self.adapters.insert(signature, slot);
        Ok(slot)
    }
}
