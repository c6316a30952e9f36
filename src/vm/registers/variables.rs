//! What became of each source variable. Compiled code has values in place of variables, so this gathers every value that
//! an assignment or a frame state ties to one, and sorts them by where they went.

use super::activation;
use crate::classfile::{Bci, LocalVariable};
use crate::compiler::ir::{Constant, Operation, RemovedField, RemovedObject, ValueId};
use crate::compiler::{Compilation, LiveRange};
use crate::events::Activation;
use crate::heap::layout::ELEMENTS_OFFSET;
use crate::runtime::{ClassId, MethodId, Runtime};
use serde::Serialize;

/// A variable that has none of these is never given a value by this code.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct ChartVariable {
    /// A field of a removed object is named as the source would reach it: `p.x`.
    pub name: String,
    /// Where it is first assigned.
    pub at: Activation,
    pub ranges: Vec<usize>,
    /// The constants that it is at one place or another, as Java would write them.
    pub constants: Vec<String>,
    /// The class of an object that it names, and whose allocation was removed.
    pub removed: Option<String>,
    /// Whether it is given a value that nothing in the finished code reads.
    pub has_unread_value: bool,
}

struct Gathered<'a> {
    method: MethodId,
    declared: LocalVariable<'a>,
    values: Vec<ValueId>,
}

struct Sorter<'a> {
    runtime: &'a Runtime,
    code: &'a Compilation,
    ranges: &'a [LiveRange],
    removed: Vec<&'a RemovedObject>,
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

/// The variables of the compiled method and then of those inlined, and whether one of the program's has no names.
pub(super) fn of(runtime: &Runtime, code: &Compilation, ranges: &[LiveRange]) -> (Vec<ChartVariable>, bool) {
    let (graph, classes) = (&code.graph, &runtime.classes);
    let mut methods = vec![code.method];
    code.inlined.iter().for_each(|&method| add(&mut methods, method));
    let (mut gathered, mut lacks_names) = (Vec::new(), false);
    for method in methods {
        let Some(bytecode) = classes.code(method) else { continue };
        let (pool, first) = (&classes.file(classes.method(method).class).pool, gathered.len());
        for declared in bytecode.local_variables(pool) {
            // The class file lists them as their scopes end.
            let place = gathered[first..].partition_point(|it: &Gathered| it.declared.start <= declared.start);
            gathered.insert(first + place, Gathered { method, declared, values: Vec::new() });
        }
        let is_written_by_hand = !classes.holder(method).is_jdk() && bytecode.lines(pool).next().is_some();
        lacks_names |=
            gathered.len() == first && bytecode.max_locals > 0 && (is_written_by_hand || method == code.method);
    }

    let mut tie = |method: MethodId, slot: u16, bci: Bci, value: ValueId| {
        let is_it = |it: &&mut Gathered| {
            it.method == method && it.declared.slot == slot && (it.declared.start..it.declared.end).contains(&bci)
        };
        gathered.iter_mut().find(is_it).map(|it| add(&mut it.values, value)).is_some()
    };
    for assignment in &graph.assignments {
        let (method, slot, bci) = (assignment.from.method, assignment.local, assignment.from.bci);
        // A store may be the last thing in its variable's scope. A block's parameter comes from no store.
        if !tie(method, slot, bci, assignment.value) && graph.nodes[assignment.value].operation != Operation::Parameter
        {
            tie(method, slot, bci.saturating_sub(1), assignment.value);
        }
    }
    let mut removed = Vec::new();
    for safepoint in graph.safepoints_in(&code.structure.order).map(|id| &graph.safepoints[id]) {
        removed.extend(&safepoint.removed);
        for frame in graph.frames(safepoint.state) {
            for (slot, value) in (0..).zip(&frame.locals).filter_map(|(slot, value)| Some((slot, (*value)?))) {
                tie(frame.method, slot, frame.bci, value);
            }
        }
    }

    let (sorter, mut variables) = (Sorter { runtime, code, ranges, removed }, Vec::new());
    for Gathered { method, declared, values } in gathered {
        let at = activation(runtime, method, declared.start.saturating_sub(1));
        variables.push(sorter.sort(declared.name.into(), declared.descriptor, at.clone(), &values));
        for (path, descriptor, values) in sorter.fields_of(&values) {
            variables.push(sorter.sort(format!("{}{path}", declared.name), descriptor, at.clone(), &values));
        }
    }
    (variables, lacks_names)
}

impl Sorter<'_> {
    fn sort(&self, name: String, descriptor: &str, at: Activation, values: &[ValueId]) -> ChartVariable {
        let (ranges, constants) = (Vec::new(), Vec::new());
        let mut variable = ChartVariable { name, at, ranges, constants, removed: None, has_unread_value: false };
        for &value in values {
            if let Ok(range) = self.ranges.binary_search_by_key(&value, |range| range.value) {
                variable.ranges.push(range);
            } else if let Some(constant) = self.code.graph.as_constant(value) {
                add(&mut variable.constants, self.spell(value, constant, descriptor));
            } else if let Some(class) = self.removed_class(value) {
                variable.removed = Some(self.runtime.classes.class_name(class));
            } else {
                variable.has_unread_value = true;
            }
        }
        variable
    }

    fn removed_class(&self, value: ValueId) -> Option<ClassId> {
        let node = &self.code.graph.nodes[value];
        match node.operation {
            // An allocation may also have gone with a branch that cannot be taken.
            Operation::New(class) | Operation::NewArray(class)
                if self
                    .code
                    .event
                    .removed_objects
                    .iter()
                    .any(|it| (it.site, it.bci) == (node.origin.site, node.origin.bci)) =>
            {
                Some(class)
            }
            _ => self.removed.iter().find(|object| object.value == value).map(|object| object.class),
        }
    }

    /// For the removed objects among these values: how each field is reached, its descriptor, and the values that it has.
    fn fields_of(&self, values: &[ValueId]) -> Vec<(String, &str, Vec<ValueId>)> {
        let mut fields: Vec<(String, &str, Vec<ValueId>)> = Vec::new();
        for object in self.removed.iter().filter(|object| values.contains(&object.value)) {
            for field in &object.fields {
                let Some((path, descriptor)) = self.path(object, field) else { continue };
                match fields.iter_mut().find(|(known, ..)| *known == path) {
                    Some((.., values)) => add(values, field.value),
                    None => fields.push((path, descriptor, vec![field.value])),
                }
            }
        }
        fields
    }

    fn path(&self, object: &RemovedObject, field: &RemovedField) -> Option<(String, &str)> {
        let classes = &self.runtime.classes;
        if object.length.is_some() {
            return Some((format!("[{}]", field.offset.checked_sub(ELEMENTS_OFFSET)? / field.access.size()), ""));
        }
        let mut all = classes.superclasses(object.class).flat_map(|class| classes[class].fields());
        let found = all.find(|&it| !classes.field(it).flags.is_static() && classes.field(it).offset == field.offset)?;
        Some((format!(".{}", classes.field_info(found).name), &*classes.field_info(found).descriptor))
    }

    fn spell(&self, value: ValueId, constant: Constant, descriptor: &str) -> String {
        match constant {
            Constant::Int(int) if descriptor == "Z" => (int != 0).to_string(),
            Constant::Int(int @ 32..127) if descriptor == "C" => format!("{:?}", int as u8 as char),
            Constant::Int(int) => int.to_string(),
            Constant::Long(long) => format!("{long}L"),
            Constant::Float(bits) => format!("{:?}f", f32::from_bits(bits)),
            Constant::Double(bits) => format!("{:?}", f64::from_bits(bits)),
            Constant::Null => "null".into(),
            Constant::Object(_) => match self.code.graph.nodes[value].facts.class {
                Some(class) => format!("a known {}", self.runtime.classes.class_name(class)),
                None => "a known object".into(),
            },
        }
    }
}
