//! Gathers the code that is warm into a module, and installs its functions.

use super::Emitted;
use super::exchange::Exchange;
use super::heat::{MOST_BYTES, MOST_MODULES};
use super::records::INTERPRETED;
use super::table::{self, Slots};
use super::templates::{self, Template};
use crate::compiler::wasm::abi::{self, Helper, Signature, exchange::YOUNGEST};
use crate::compiler::wasm::{Batch, Start, Surroundings, Unit};
use crate::engine::code::compiled::{CodeCache, CodeId, Installed, Position};
use crate::engine::code::interpreted::Decodings;
use crate::engine::code::record;
use crate::frames::Convention;
use crate::host::Host;
use crate::runtime::{MethodId, Runtime};

/// What it takes to emit a module and to instantiate it.
pub struct Toolchain<'a> {
    pub runtime: &'a mut Runtime,
    pub host: &'a mut dyn Host,
    pub cache: &'a CodeCache,
    pub decodings: &'a Decodings,
    pub convention: &'static dyn Convention,
    /// Whether the tier policy wants to hear of interpreted loops.
    pub counts_back_edges: bool,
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
enum Placed {
    Compiled { code: CodeId, at: Option<Position>, slot: u32 },
    Interpreted(MethodId, Box<Template>),
}

impl Emitted {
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
            self.statistics.modules += 1;
            self.statistics.bytes += module.len();
        }
        for each in placed {
            self.install(each, tools);
        }
        Ok(())
    }

    fn install(&mut self, placed: Placed, tools: &mut Toolchain) {
        match placed {
            Placed::Compiled { code, at, slot } => {
                self.statistics.compiled_functions += 1;
                self.entry_point(code, at).slot = slot;
                if at.is_none() {
                    let method = tools.runtime.classes.method(tools.cache[code].compilation.method).record;
                    record::set_function(&mut tools.runtime.heap, method, slot, self.adapter(code));
                }
            }
            Placed::Interpreted(method, template) => {
                self.statistics.interpreted_functions += 1;
                self.forget_template(method, tools.runtime);
                self.methods[method.index()].template = Some(template);
                self.offer_template(method, tools.runtime);
            }
        }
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
        if Slots::modules_in_process() >= MOST_MODULES || self.statistics.bytes >= MOST_BYTES {
            let megabytes = MOST_BYTES >> 20;
            return Err(format!("the limit of {MOST_MODULES} modules or {megabytes} MB of WebAssembly is reached"));
        }
        let runtime = &*tools.runtime;
        let is_leaf = |method| (tools.is_leaf)(runtime, method);
        let mut batch = self.new_batch(tools, &is_leaf);
        let (mut units, mut placed) = (Vec::new(), Vec::new());
        for (code, at) in std::mem::take(&mut self.waiting) {
            let Some(unit) = unit(code, at, tools) else { continue };
            let slot = self.slots.take()?;
            self.functions[code.index()].charge = unit.charge;
            if at.is_none() {
                self.functions[code.index()].adapter =
                    self.adapter_for(Signature::of(unit.compilation, runtime), &mut batch)?;
            }
            units.push((unit, slot));
            placed.push(Placed::Compiled { code, at, slot });
        }
        batch.add(&units);
        self.waiting_heat = 0;
        for method in std::mem::take(&mut self.waiting_methods) {
            placed.extend(self.add_interpreted(method, tools, &mut batch)?);
        }
        Ok((batch.finish(), placed))
    }

    fn add_interpreted(
        &mut self,
        method: MethodId,
        tools: &Toolchain,
        batch: &mut Batch,
    ) -> Result<Option<Placed>, String> {
        let (state, runtime) = (&mut self.methods[method.index()], &*tools.runtime);
        (state.heat, state.is_waiting, state.emissions) = (0, false, state.emissions.saturating_add(1));
        let is_compiled = record::code(&runtime.heap, runtime.classes.method(method).record).is_some();
        if is_compiled || !self.has_room_for_templates() {
            return Ok(None);
        }
        let (decoded, slot) = (tools.decodings.fused(method), self.slots.take()?);
        let numbers = (INTERPRETED | method.raw(), slot);
        let Some(mut template) =
            templates::add(batch, runtime, (decoded, tools.convention), numbers, tools.counts_back_edges)
        else {
            self.slots.give_back(slot);
            return Ok(None);
        };
        template.adapter = self.adapter_for(Signature::of_method(method, runtime), batch)?;
        Ok(Some(Placed::Interpreted(method, template.into())))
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

/// `None` if the code is no longer wanted, or its frames are too large.
fn unit<'t>(code: CodeId, at: Option<Position>, tools: &'t Toolchain) -> Option<Unit<'t>> {
    let (Installed { compilation, program, layout, .. }, runtime) = (tools.cache.get(code)?, &*tools.runtime);
    let is_current = record::code(&runtime.heap, runtime.classes.method(compilation.method).record) == Some(code);
    let start = match at.map(|at| (program.is_call(at), program.place(at))) {
        None => is_current.then_some(Start::Entry)?,
        Some((true, (block, index))) => Start::AfterCall(block, index),
        Some((false, (header, _))) => Start::Loop(header),
    };
    let charge = abi::frame_charge(compilation, layout.frame_bytes);
    (charge <= abi::LARGEST_CHARGE).then_some(Unit { compilation, code: code.raw(), charge, start })
}
