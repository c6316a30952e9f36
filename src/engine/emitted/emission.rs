//! Decides when code is worth emitting, and installs each batch.

use super::exchange::Exchange;
use super::table::{self, Slots};
use super::{Emitted, helpers};
use crate::compiler::wasm::abi::{self, Signature, exchange::YOUNGEST};
use crate::compiler::wasm::{Batch, Surroundings, Unit};
use crate::engine::stepper::Position;
use crate::engine::{CodeId, Machine, record};
use crate::runtime::{MethodId, Runtime};

/// Browsers run out of address space for code at about ten thousand modules.
const MOST_MODULES: u32 = 3000;
/// For one VM. Machine code takes several times as much.
const MOST_BYTES: usize = 48 << 20;
/// A way in joins the next batch once it is this many times less hot than would start one.
const WARM_DIVISOR: u32 = 16;

/// The slot of the function for this way in. If there is none, the way gets hotter, and may get one at once.
#[inline]
pub(super) fn slot_for(machine: &mut Machine, code: CodeId, header: Option<Position>) -> Option<u32> {
    match machine.engine.emitted.way(code, header).slot {
        0 => warm_up(machine, code, header),
        slot => Some(slot),
    }
}

fn warm_up(machine: &mut Machine, code: CodeId, header: Option<Position>) -> Option<u32> {
    let (hot, emitted) = (machine.engine.options.wasm_threshold.max(1), &mut machine.engine.emitted);
    let way = emitted.way(code, header);
    way.heat = way.heat.saturating_add(1);
    let heat = way.heat;
    if heat == hot.div_ceil(WARM_DIVISOR) {
        emitted.waiting.push((code, header));
    }
    if heat != hot || emitted.waiting.is_empty() || emitted.notice.is_some() {
        return None;
    }
    if let Err(reason) = emit_waiting(machine) {
        let notice = format!("Compiled code now runs in the stepper, which is slower: {reason}.");
        machine.engine.emitted.notice = Some(notice);
    }
    Some(machine.engine.emitted.way(code, header).slot).filter(|&slot| slot != 0)
}

/// A function that will be in the table once its module has been instantiated.
struct Placed {
    code: CodeId,
    header: Option<Position>,
    slot: u32,
}

#[cold]
fn emit_waiting(machine: &mut Machine) -> Result<(), String> {
    let mut emitted = std::mem::take(&mut machine.engine.emitted);
    let assembled = measure_stack(machine, &mut emitted).and_then(|()| assemble(machine, &mut emitted));
    let result = assembled.and_then(|(module, placed)| {
        if !placed.is_empty() {
            instantiate(machine, &module)?;
            emitted.slots.count_module();
            emitted.bytes += module.len();
        }
        for Placed { code, header, slot } in placed {
            emitted.way(code, header).slot = slot;
            if header.is_none() {
                let record = machine.runtime.classes.method(machine.engine.code[code].compilation.method).record;
                machine.runtime.heap.set(record.at(abi::TABLE_SLOT), slot);
                machine.runtime.heap.set(record.at(record::ADAPTER), emitted.codes[code.index()].adapter);
            }
        }
        Ok(())
    });
    machine.engine.emitted = emitted;
    result
}

fn instantiate(machine: &mut Machine, module: &[u8]) -> Result<(), String> {
    machine.host.instantiate(module).map_err(|error| format!("WebAssembly was refused ({error})"))
}

fn new_batch<'a>(runtime: &'a Runtime, emitted: &mut Emitted, is_leaf: &'a dyn Fn(MethodId) -> bool) -> Batch<'a> {
    Batch::new(Surroundings {
        runtime,
        heap: runtime.heap.base().expose_provenance() as u32,
        exchange: emitted.exchange.get_or_insert_with(Exchange::new).address(),
        helpers: helpers::slots(),
        is_leaf,
    })
}

/// Sets the stack budget from how far the probes get. That is found out once for each of the host's threads.
fn measure_stack(machine: &mut Machine, emitted: &mut Emitted) -> Result<(), String> {
    /// An engine's later tiers may take more for a frame than the probe did, and the helpers need room too.
    const MARGIN: u32 = 3;
    /// Some engines spend most on the fixed part of a frame, and others on each value.
    const VALUES: [u32; 2] = [2, 48];
    thread_local!(static BUDGET: std::cell::Cell<Option<u32>> = const { std::cell::Cell::new(None) });

    if BUDGET.get().is_none() {
        let slots = [emitted.slots.take()?, emitted.slots.take()?];
        let mut batch = new_batch(machine.runtime, emitted, &|_| false);
        for (values, slot) in VALUES.into_iter().zip(slots) {
            batch.add_probe(values, slot);
        }
        let module = batch.finish();
        instantiate(machine, &module)?;
        let wanted = MARGIN * abi::STACK_BUDGET;
        let reached = slots.map(|slot| {
            table::call_until_overflow(slot, wanted);
            wanted - emitted.exchange().get::<i32>(YOUNGEST).max(0) as u32
        });
        BUDGET.set(reached.into_iter().min().map(|room| room / MARGIN / 8 * 8));
    }
    emitted.stack_budget = BUDGET.get().unwrap_or(0);
    Ok(())
}

fn assemble(
    Machine { engine, runtime, natives, .. }: &Machine,
    emitted: &mut Emitted,
) -> Result<(Vec<u8>, Vec<Placed>), String> {
    if Slots::modules_in_process() >= MOST_MODULES || emitted.bytes >= MOST_BYTES {
        return Err(format!(
            "the limit of {MOST_MODULES} modules or {} MB of WebAssembly is reached",
            MOST_BYTES >> 20
        ));
    }
    let is_leaf = |method| natives.is_leaf(runtime, method);
    let mut batch = new_batch(runtime, emitted, &is_leaf);
    let mut placed = Vec::new();
    for (code, header) in std::mem::take(&mut emitted.waiting) {
        let Some(installed) = engine.code.get(code) else { continue };
        let compilation = &installed.compilation;
        let record = runtime.classes.method(compilation.method).record;
        let is_superseded = header.is_none() && runtime.heap.get::<u32>(record.at(record::CODE)) != code.raw() + 1;
        let charge = abi::frame_charge(compilation, installed.layout.frame_bytes);
        if is_superseded || charge > abi::LARGEST_CHARGE {
            continue;
        }
        let slot = emitted.slots.take()?;
        batch.add(
            Unit { compilation, code: code.raw(), charge, header: header.map(|at| installed.program.place(at).0) },
            slot,
        );
        placed.push(Placed { code, header, slot });
        emitted.codes[code.index()].charge = charge;
        if header.is_none() {
            let signature = Signature::of(compilation, runtime);
            if !emitted.adapters.contains_key(&signature) {
                let slot = emitted.slots.take()?;
                batch.add_adapter(&signature, slot);
                emitted.adapters.insert(signature.clone(), slot);
            }
            emitted.codes[code.index()].adapter = emitted.adapters[&signature];
        }
    }
    Ok((batch.finish(), placed))
}
