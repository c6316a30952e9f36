//! Decides when code is worth emitting, and installs each batch.

use super::exchange::Exchange;
use super::table::Slots;
use super::{Emitted, helpers};
use crate::compiler::wasm::abi::{self, Signature};
use crate::compiler::wasm::{Batch, Surroundings, Unit};
use crate::engine::stepper::Position;
use crate::engine::{CodeId, Machine, record};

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
    let result = assemble(machine, &mut emitted).and_then(|(module, placed)| {
        if !placed.is_empty() {
            machine.host.instantiate(&module).map_err(|error| format!("WebAssembly was refused ({error})"))?;
            emitted.slots.count_module();
            emitted.bytes += module.len();
        }
        for Placed { code, header, slot } in placed {
            emitted.way(code, header).slot = slot;
            if header.is_none() {
                let record = machine.runtime.methods[machine.engine.code[code].compilation.method].record;
                machine.runtime.heap.set(record.at(abi::TABLE_SLOT), slot);
                machine.runtime.heap.set(record.at(record::ADAPTER), emitted.codes[code.index()].adapter);
            }
        }
        Ok(())
    });
    machine.engine.emitted = emitted;
    result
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
    let mut batch = Batch::new(Surroundings {
        runtime,
        heap: runtime.heap.base().expose_provenance() as u32,
        exchange: emitted.exchange.get_or_insert_with(Exchange::new).address(),
        helpers: helpers::slots(),
        is_leaf: &is_leaf,
    });
    let mut placed = Vec::new();
    for (code, header) in std::mem::take(&mut emitted.waiting) {
        let installed = &engine.code[code];
        let compilation = &installed.compilation;
        let record = runtime.methods[compilation.method].record;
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
