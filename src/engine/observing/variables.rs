//! Names for values, and values as text: what a debugger adds to the raw words of a frame.
//!
//! An interpreted frame's locals are named by the class file. Compiled code has values in place of variables, and one
//! variable is a new value after each assignment. At a safepoint the frame state says which is which. Between
//! safepoints, a variable is the live value that was assigned to it last.

use crate::classfile::{Bci, FieldType, Kind};
use crate::compiler::Compilation;
use crate::compiler::ir::{Assignment, Block, BlockId, Graph, Node, Operation, RemovedObject, ValueId};
use crate::engine::code::compiled::{Installed, Position};
use crate::frames::{Location, Variable};
use crate::heap::{Ref, Value};
use crate::runtime::{MethodId, Runtime};
use rustc_hash::FxHashMap;

/// The source variable that a local is at a bytecode, if the class was compiled with `-g`.
pub(super) fn variable(runtime: &Runtime, method: MethodId, local: u16, bci: Bci) -> Option<Variable> {
    let pool = &runtime.classes.file(runtime.classes.method(method).class).pool;
    let found = runtime.classes.code(method)?.local_variable(pool, local, bci)?;
    Some(Variable { name: found.name.to_owned(), descriptor: found.descriptor.to_owned() })
}

/// The variables that the `live` values of compiled code are. Of several for one value, the innermost method's wins.
pub(super) fn of_compiled(
    runtime: &Runtime,
    installed: &Installed,
    at: Position,
    live: &[ValueId],
) -> FxHashMap<ValueId, Variable> {
    let graph = &installed.compilation.graph;
    let assignments = current_assignments(installed, at);
    let mut names = FxHashMap::default();
    let mut name = |value, variable: Option<Variable>| {
        if let Some(variable) = variable {
            names.entry(value).or_insert(variable);
        }
    };
    if let Some(safepoint) = installed.safepoint(at).map(|safepoint| &graph.safepoints[safepoint]) {
        for frame in graph.frames(safepoint.state) {
            for (local, value) in (0..).zip(&frame.locals).filter_map(|(local, value)| Some((local, (*value)?))) {
                name(value, variable(runtime, frame.method, local, frame.bci));
            }
        }
        // A variable that has been read for the last time is in no frame state, though its value may be an operand
        // still.
        for here in installed.chain_at(at) {
            let earlier = assignments.iter().filter(|it| it.from.site == here.site && it.from.bci <= here.bci);
            for last in earlier.clone().filter(|it| live.contains(&it.value)) {
                let then = variable(runtime, here.method, last.local, last.from.bci);
                let is_replaced = earlier.clone().any(|it| it.local == last.local && it.from.bci > last.from.bci);
                if !is_replaced && then == variable(runtime, here.method, last.local, here.bci) {
                    name(last.value, then);
                }
            }
        }
        for object in &safepoint.removed {
            name_fields(runtime, object, &mut names);
        }
        return names;
    }

    for here in installed.chain_at(at) {
        let line = |bci| runtime.classes.line_at(here.method, bci);
        // A store is no operation, so a value that has been computed on the store's line has as good as arrived.
        let has_happened = |it: &Assignment| {
            let Node { operation, origin: made, .. } = graph.nodes[it.value];
            let is_computed = operation != Operation::Parameter && made.site == here.site && made.bci <= here.bci;
            it.from.bci <= here.bci || is_computed && line(made.bci) == line(it.from.bci - 1)
        };
        let mut done: Vec<_> = assignments.iter().filter(|it| it.from.site == here.site).collect();
        done.retain(|it| live.contains(&it.value) && has_happened(it));
        done.sort_by_key(|it| it.from.bci);
        let mut named_locals = Vec::new();
        for Assignment { value, local, from } in done.into_iter().rev() {
            let then = variable(runtime, here.method, *local, from.bci);
            // The local's slot may have passed to another variable since.
            let is_in_scope = then == variable(runtime, here.method, *local, here.bci.max(from.bci));
            if is_in_scope && !named_locals.contains(local) {
                named_locals.push(*local);
                name(*value, then);
            }
        }
    }
    names
}

/// Where a pass has copied code, one assignment has a value in each copy. Only that which was made last on the way here
/// is the variable: in the third turn of an unrolled loop, the first turn's counter may still be live.
fn current_assignments(installed: &Installed, at: Position) -> Vec<Assignment> {
    let (Compilation { graph, structure, .. }, (block, done)) = (&*installed.compilation, installed.program.place(at));
    let above = |&block: &BlockId| (block != Graph::ENTRY).then(|| structure.dominator[block]);
    let mut latest_first = Vec::new();
    for earlier in std::iter::successors(Some(block), above) {
        let Block { parameters, nodes, .. } = &graph.blocks[earlier];
        latest_first.extend(parameters.iter().chain(if earlier == block { &nodes[..done] } else { nodes }).rev());
    }
    let age: FxHashMap<ValueId, usize> = latest_first.into_iter().zip(0..).collect();
    let mut youngest = FxHashMap::default();
    for Assignment { value, local, from } in &graph.assignments {
        let least = youngest.entry((local, from)).or_insert(usize::MAX);
        *least = age.get(value).map_or(*least, |&age| age.min(*least));
    }
    let is_current = |it: &&Assignment| age.get(&it.value).is_none_or(|&age| age == youngest[&(&it.local, &it.from)]);
    graph.assignments.iter().filter(is_current).copied().collect()
}

/// A removed object is only the values of its fields, which are named as the source would reach them: `p.x`.
fn name_fields(runtime: &Runtime, object: &RemovedObject, names: &mut FxHashMap<ValueId, Variable>) {
    let Some(owner) = names.get(&object.value).map(|variable| variable.name.clone()) else { return };
    for field in runtime.classes.superclasses(object.class).flat_map(|class| runtime.classes[class].fields()) {
        let (info, offset) = (runtime.classes.field_info(field), runtime.classes.field(field).offset);
        if let Some(held) = object.fields.iter().find(|held| !info.flags.is_static() && held.offset == offset) {
            let variable = Variable { name: format!("{owner}.{}", info.name), descriptor: info.descriptor.to_string() };
            names.entry(held.value).or_insert(variable);
        }
    }
}

/// A value as Java would print a number. An object is its class and its address.
pub(super) fn show_value(runtime: &Runtime, kind: Kind, value: Value) -> String {
    match kind {
        Kind::Int => value.int().to_string(),
        Kind::Long => value.long().to_string(),
        Kind::Float => format!("{:?}", value.float()),
        Kind::Double => format!("{:?}", value.double()),
        Kind::Reference => show_object(runtime, value.reference()),
    }
}

/// A field or an element, as the source would write it.
pub fn show_field(runtime: &Runtime, field_type: FieldType, value: Value) -> String {
    let variable = Variable { name: String::new(), descriptor: field_type.letter().into() };
    literal(Some(&variable), value).unwrap_or_else(|| show_value(runtime, field_type.kind(), value))
}

/// The address of the object that a value refers to, if it is a reference and not null.
pub(super) fn object_address(kind: Kind, value: Value) -> Option<u32> {
    value.reference().non_null().filter(|_| kind == Kind::Reference).map(|object| object.0)
}

/// What a value of compiled code is called. A register's own name is shown beside it.
pub(super) fn value_label(value: ValueId, location: Location) -> String {
    match location {
        Location::Spill(slot) => format!("v{} in spill {slot}", value.raw()),
        Location::Register(_) => format!("v{}", value.raw()),
    }
}

pub(super) fn show_object(runtime: &Runtime, object: Ref) -> String {
    match object.non_null() {
        Some(object) => format!("{}@{:x}", runtime.classes.class_name(runtime.heap.class_of(object)), object.0),
        None => "null".into(),
    }
}

/// The JVM holds a `char` or a `boolean` as an int. This is how the source would write it.
pub(super) fn literal(variable: Option<&Variable>, value: Value) -> Option<String> {
    match (variable?.descriptor.as_str(), value.int()) {
        ("Z", truth @ (0 | 1)) => Some((truth == 1).to_string()),
        ("C", code @ 0..=0xffff) => Some(match char::from_u32(code as u32) {
            Some(escaped @ ('\n' | '\r' | '\t' | '\\' | '\'')) => format!("'{}'", escaped.escape_default()),
            Some(plain) if plain.is_alphanumeric() || (' '..='~').contains(&plain) => format!("'{plain}'"),
            _ => format!("'\\u{code:04x}'"),
        }),
        _ => None,
    }
}
