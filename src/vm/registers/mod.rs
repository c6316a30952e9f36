//! "Where did my variable go?": one compilation's values, against its registers and spill slots.

mod variables;

pub use variables::ChartVariable;

use super::Vm;
use super::core::Core;
use crate::compiler::ir::{Area, BlockId, Callee, MemoryLocation, Operation, Origin, Terminator};
use crate::compiler::{self, Compilation, LiveRange, SpillCause};
use crate::engine::JavaFrame;
use crate::events::Activation;
use crate::frames::{Location, Target};
use crate::runtime::{Linkage, MethodId, Runtime};
use serde::Serialize;

/// Its parts refer to each other by their indices.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct RegisterChart {
    /// In the order of the code.
    pub operations: Vec<ChartOperation>,
    /// The first and the last operation of each loop.
    pub loops: Vec<[u32; 2]>,
    /// The registers that the allocator could hand out, best first, and then the spill slots.
    pub locations: Vec<ChartLocation>,
    pub ranges: Vec<ChartRange>,
    pub variables: Vec<ChartVariable>,
    /// Whether one of the program's methods in it was compiled without the names of its variables.
    pub lacks_names: bool,
    /// `-XX:RegisterLimit`, if that took any register away.
    pub register_limit: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct ChartOperation {
    pub block: u32,
    /// Null for the end of the block.
    pub node: Option<u32>,
    /// In a word or two.
    pub name: String,
    pub is_call: bool,
    pub callee: Option<Activation>,
    /// Its bytecode or, if that was inlined from the class library, the program's call.
    pub at: Option<Activation>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct ChartLocation {
    pub name: String,
    #[cfg_attr(target_arch = "wasm32", tsify(type = r#""general" | "floating" | "spill""#))]
    pub kind: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct ChartRange {
    /// The number by which the IR knows the value.
    pub value: u32,
    pub kind: &'static str,
    pub location: usize,
    /// Starts and ends, in halves: `2 * n` is just before operation `n`, and `2 * n + 1` is its middle.
    pub spans: Vec<[u32; 2]>,
    /// In halves too. It is even for a block's parameter.
    pub defined: u32,
    /// Whether no operation reads it, so that it is kept only in case of a deoptimisation.
    pub is_only_for_deopt: bool,
    pub spill: Option<ChartSpill>,
}

/// Why the allocator gave a value a spill slot.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "cause", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ChartSpill {
    /// It is live across these operations.
    Call { calls: Vec<u32> },
    /// Where it was defined, these ranges had all the registers of its kind.
    NoRegister { holders: Vec<usize> },
}

impl Vm {
    /// The chart of the compilation with this id, if the VM still has it.
    #[doc(hidden)]
    pub fn register_chart(&self, compile: u32) -> Option<RegisterChart> {
        let Core { runtime, engine } = self.core.as_deref()?;
        let code = &*engine.code_cache().iter().rfind(|code| code.compilation.id == compile)?.compilation;
        let (whole, limit) = (self.settings().arch.target(), self.options().register_limit);
        let target = whole.limited_to(limit);
        let registers = target.general.iter().chain(target.floating).copied().map(Location::Register);
        let locations: Vec<_> = registers.chain((0..code.spill_slots).map(Location::Spill)).collect();
        let ranges = compiler::live_ranges(code, target);
        let starts = code.block_positions();
        let extent = |blocks: &[BlockId]| {
            let last = |&block: &BlockId| starts[block] + code.graph.blocks[block].nodes.len() as u32;
            Some([blocks.iter().map(|&block| starts[block]).min()?, blocks.iter().map(last).max()?])
        };
        let (variables, lacks_names) = variables::of(runtime, code, &ranges);
        Some(RegisterChart {
            operations: operations(runtime, code),
            loops: code.structure.loops.iter().filter_map(|each| extent(&each.blocks)).collect(),
            ranges: ranges.iter().map(|range| chart_range(code, target, range, &ranges, &locations)).collect(),
            locations: locations.into_iter().map(|location| chart_location(target, location)).collect(),
            variables,
            lacks_names,
            register_limit: ((limit as usize) < whole.general.len().max(whole.floating.len())).then_some(limit),
        })
    }
}

fn chart_location(target: Target, location: Location) -> ChartLocation {
    let kind = match location {
        Location::Register(register) if register.is_floating() => "floating",
        Location::Register(_) => "general",
        Location::Spill(_) => "spill",
    };
    ChartLocation { name: target.name(location), kind }
}

fn chart_range(
    code: &Compilation,
    target: Target,
    range: &LiveRange,
    all: &[LiveRange],
    locations: &[Location],
) -> ChartRange {
    let kind = code.graph.kind(range.value);
    let holder =
        |&register| all.iter().position(|it| it.location == Location::Register(register) && it.covers(range.defined));
    ChartRange {
        value: range.value.raw(),
        kind: kind.name(),
        location: locations.iter().position(|&it| it == range.location).unwrap_or_default(),
        spans: range.spans.clone(),
        defined: range.defined,
        is_only_for_deopt: range.is_only_for_deopt,
        spill: range.spill.map(|cause| match cause {
            SpillCause::OutlivesCall => ChartSpill::Call { calls: range.calls.clone() },
            SpillCause::NoRegister => {
                ChartSpill::NoRegister { holders: target.registers_for(kind).iter().filter_map(holder).collect() }
            }
        }),
    }
}

fn activation(runtime: &Runtime, method: MethodId, bci: u32) -> Activation {
    JavaFrame { method, bci, compiled: true }.describe(runtime)
}

fn operations(runtime: &Runtime, code: &Compilation) -> Vec<ChartOperation> {
    let place = |origin: Origin| {
        let own = code.chain(origin).find(|it| !runtime.classes.holder(it.method).is_jdk()).unwrap_or(origin);
        activation(runtime, own.method, own.bci)
    };
    let mut operations = Vec::new();
    for &id in &code.structure.order {
        let block = &code.graph.blocks[id];
        for &value in &block.nodes {
            let node = &code.graph.nodes[value];
            operations.push(ChartOperation {
                block: id.raw(),
                node: Some(value.raw()),
                name: name(runtime, node.operation),
                is_call: matches!(node.operation, Operation::Call(_)),
                callee: callee(node.operation).map(|method| activation(runtime, method, 0)),
                at: Some(place(node.origin)),
            });
        }
        let (name, at) = (name_of_end(&block.terminator).into(), block.exit_origin.map(place));
        operations.push(ChartOperation { block: id.raw(), node: None, name, is_call: false, callee: None, at });
    }
    operations
}

fn callee(operation: Operation) -> Option<MethodId> {
    match operation {
        Operation::Call(
            Callee::Direct(method)
            | Callee::Dispatch(Linkage::Virtual { method, .. } | Linkage::Interface { method, .. }),
        ) => Some(method),
        _ => None,
    }
}

fn name(runtime: &Runtime, operation: Operation) -> String {
    let memory = |place: MemoryLocation| match place.field {
        Some(field) => &*runtime.classes.field_info(field).name,
        None if place.area == Area::Element => "element",
        None if place == MemoryLocation::LENGTH => "length",
        None if place == MemoryLocation::CLASS => "class",
        None => "word",
    };
    match operation {
        Operation::Unary(op) => format!("{op:?}").to_lowercase(),
        Operation::Binary(op) => format!("{op:?}").to_lowercase(),
        Operation::Load(place) => format!("load {}", memory(place)),
        Operation::Store(place) => format!("store {}", memory(place)),
        Operation::New(_) => "new".into(),
        Operation::NewArray(_) | Operation::NewMultiArray(_) => "new array".into(),
        Operation::Guard(..) => "guard".into(),
        Operation::Call(Callee::Raise(_)) => "throwing call".into(),
        Operation::Call(_) => "call".into(),
        Operation::Compare(_) => "compare".into(),
        Operation::Select(_) => "select".into(),
        Operation::IsSubtype => "subtype test".into(),
        Operation::Lock => "lock".into(),
        Operation::Unlock => "unlock".into(),
        Operation::Poll | Operation::AccessPoll => "poll".into(),
        Operation::Caught => "catch".into(),
        Operation::Constant(_) | Operation::Parameter => "value".into(),
    }
}

fn name_of_end(terminator: &Terminator) -> &'static str {
    match terminator {
        Terminator::Jump(..) | Terminator::Catch { .. } => "jump",
        Terminator::Branch { .. } => "if",
        Terminator::Switch { .. } => "switch",
        Terminator::Return(_) => "return",
        Terminator::Throw(_) => "throw",
        Terminator::Deoptimize(..) => "deoptimize",
        Terminator::Unreachable => "unreachable",
    }
}
