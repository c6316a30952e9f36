//! A compilation's wasm in the standard text format, with its locals named after the registers that they stand for.

use super::abi::{self, Helper};
use super::function::{Part, SCRATCH, variables};
use super::{Batch, Start, Surroundings, Unit};
use crate::compiler::Compilation;
use crate::compiler::ir::Graph;
use crate::frames::Target;
use crate::runtime::{MethodId, Runtime};
use wasm_encoder::{IndirectNameMap, NameMap};

/// One line of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    pub part: Part,
}

/// The module that would hold this compilation alone. Addresses that depend on the host are shown as if the heap and
/// the exchange began at 0, so that the text is the same everywhere.
pub fn text(
    compilation: &Compilation,
    runtime: &Runtime,
    target: Target,
    is_leaf: &dyn Fn(MethodId) -> bool,
) -> Vec<Line> {
    let helpers: [u32; Helper::COUNT] = std::array::from_fn(|index| index as u32);
    let mut batch = Batch::new(Surroundings { runtime, heap: 0, exchange: 0, helpers, is_leaf });
    let unit =
        Unit { compilation, code: compilation.id, charge: abi::frame_charge(compilation, 0), start: Start::Entry };
    let marks = batch.add(&[(unit, Helper::COUNT as u32)]).concat();
    let ((bytes, body_start), mut storage) = (batch.finish_with(&names(compilation, target)), String::new());
    let lines =
        wasmprinter::Config::new().offsets_and_lines(&bytes, &mut storage).expect("emitted wasm is well formed");
    let part_at = |offset: usize| {
        let offset = offset.checked_sub(body_start)? as u32;
        marks[..marks.partition_point(|&(start, _)| start <= offset)].last().map(|&(_, part)| part)
    };
    lines
        .map(|(offset, text)| Line {
            text: text.trim_end().into(),
            part: offset.and_then(part_at).unwrap_or(Part::Frame),
        })
        .collect()
}

fn names(compilation: &Compilation, target: Target) -> IndirectNameMap {
    let arguments =
        (0..compilation.graph.blocks[Graph::ENTRY].parameters.len()).map(|index| format!("argument{index}"));
    let scratch = (0..SCRATCH.len()).map(|index| format!("scratch{index}"));
    let variables = variables(compilation).into_iter().map(|(location, value_type)| {
        format!("{}.{}", target.name(location), format!("{value_type:?}").to_lowercase())
    });
    let mut locals = NameMap::new();
    let all = ["top".into(), "fuel".into()].into_iter().chain(arguments).chain(scratch).chain(variables);
    for (index, name) in (0..).zip(all) {
        locals.append(index, &name);
    }

    let mut by_function = IndirectNameMap::new();
    by_function.append(0, &locals);
    by_function
}
