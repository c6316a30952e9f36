//! Writing the IR.

use super::{class_name, expansion, lower_case, relation};
use crate::classfile::{Kind, descriptor};
use crate::compiler::ir::{Area, Block, BlockId, Callee, Condition, Constant, Failure, FrameState, Graph, Operation};
use crate::compiler::ir::{
    MemoryLocation, Origin, Protections, RemovedObject, ResumeMode, SafepointId, Structure, Terminator,
};
use crate::compiler::ir::{Node, Trap, ValueId};
use crate::compiler::knowledge::Knowledge;
use crate::compiler::lowering::Expansions;
use crate::events::{IrLine, TrapAction};
use crate::frames::{Location, Target};
use crate::runtime::{Linkage, MethodId};
use index_vec::IndexVec;
use rustc_hash::FxHashSet;

type Locations = IndexVec<ValueId, Option<Location>>;

/// What it takes to print one graph.
pub struct Listing<'a> {
    known: Knowledge<'a>,
    graph: &'a Graph,
    structure: &'a Structure,
    locations: Option<(&'a Locations, Target)>,
    expansions: Option<&'a Expansions>,
    complete: bool,
    /// The ints that are addresses of class records. A constant beside one is printed as its class.
    records: FxHashSet<ValueId>,
}

fn joined(words: impl Iterator<Item = String>, between: &str) -> String {
    words.collect::<Vec<_>>().join(between)
}

fn needs(protections: &Protections) -> String {
    if protections.is_empty() {
        String::new()
    } else {
        format!("  needs {}", joined(protections.iter().map(|test| test.to_string()), ", "))
    }
}

fn action_note(trap: Trap) -> Option<String> {
    (trap.action != TrapAction::MaybeRecompile).then(|| format!("action={}", trap.action.name()))
}

impl<'a> Listing<'a> {
    pub fn new(known: Knowledge<'a>, graph: &'a Graph, structure: &'a Structure) -> Self {
        let mut records = FxHashSet::default();
        for &id in structure.order.iter().flat_map(|&block| &graph.blocks[block].nodes) {
            let node = &graph.nodes[id];
            let is_record = match node.operation {
                Operation::Select(_) => node.inputs[2..].iter().any(|input| records.contains(input)),
                operation => operation == Operation::Load(MemoryLocation::CLASS),
            };
            records.extend(is_record.then_some(id));
        }
        Self { known, graph, structure, locations: None, expansions: None, complete: false, records }
    }

    /// Prints each value with its register or spill slot.
    pub fn with_locations(self, locations: &'a Locations, target: Target) -> Self {
        Self { locations: Some((locations, target)), ..self }
    }

    /// Prints the steps of each lowered operation beneath it.
    pub fn with_expansions(self, expansions: &'a Expansions) -> Self {
        Self { expansions: Some(expansions), ..self }
    }

    /// Prints all that it takes to read the graph back.
    pub fn complete(self) -> Self {
        Self { complete: true, ..self }
    }

    pub fn lines(&self) -> Vec<IrLine> {
        let mut lines = Vec::new();
        for &id in &self.structure.order {
            let block = &self.graph.blocks[id];
            lines.push(self.line(self.heading(id), None, None));
            for &value in &block.nodes {
                let node = &self.graph.nodes[value];
                let text = format!("  {}{}{}", self.node(value), needs(&node.protections), self.node_notes(value));
                let line = self.line(text, node.safepoint, Some(node.origin));
                lines.push(IrLine { node: Some(value.raw()), ..line });
                if let Some(expansion) = self.expansions.and_then(|expansions| expansions.get(&value)) {
                    let is_call = matches!(node.operation, Operation::Call(_));
                    let ending = if is_call { "call".into() } else { format!("{} =", self.value(value)) };
                    let steps = expansion::lines(self.known, expansion, &|index| self.input(value, index), &ending);
                    lines.extend(steps.into_iter().map(|step| self.line(step, None, Some(node.origin))));
                }
            }
            let end = &block.terminator;
            let text =
                format!("  {}{}{}", self.terminator(end), needs(&block.exit_protections), self.exit_notes(block));
            let line = self.line(text, end.safepoint(), block.exit_origin);
            lines.push(IrLine { ends_block: Some(id.raw()), ..line });
        }
        lines
    }

    fn line(&self, text: String, safepoint: Option<SafepointId>, origin: Option<Origin>) -> IrLine {
        let state = safepoint.map(|safepoint| self.safepoint(safepoint));
        let (descriptor, loader_id) = origin.map(|origin| self.known.classes.method_identity(origin.method)).unzip();
        IrLine {
            text: text + state.as_deref().unwrap_or_default(),
            state,
            node: None,
            ends_block: None,
            method: origin.map(|origin| self.known.classes.method_name(origin.method)),
            descriptor,
            loader_id,
            bci: origin.map(|origin| origin.bci),
            source_file: origin.and_then(|origin| self.known.source_file(origin.method)),
            line: origin.and_then(|origin| self.known.classes.line_at(origin.method, origin.bci)),
        }
    }

    fn notes(&self, gap: &str, notes: impl FnOnce() -> Vec<String>) -> String {
        let notes = self.complete.then(notes).filter(|notes| !notes.is_empty());
        notes.map_or(String::new(), |notes| format!("{gap}{{{}}}", notes.join(" ")))
    }

    fn facts(&self, value: ValueId) -> Vec<String> {
        let node = &self.graph.nodes[value];
        if let Operation::New(_) | Operation::NewArray(_) | Operation::NewMultiArray(_) = node.operation {
            return Vec::new();
        }
        let flags = [("exact", node.facts.exact), ("non-null", node.facts.non_null), ("boolean", node.facts.boolean)];
        let class = node.facts.class.map(|class| format!("class={}", class_name(self.known, class)));
        let least = node.facts.least.map(|least| format!("least={least}"));
        class
            .into_iter()
            .chain(least)
            .chain(flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0.into()))
            .collect()
    }

    fn node_notes(&self, id: ValueId) -> String {
        let (node, name) = (&self.graph.nodes[id], |class| class_name(self.known, class));
        self.notes("  ", || {
            let mut notes = Vec::new();
            match node.operation {
                Operation::Load(place) | Operation::Store(place) if place.area == Area::Field => {
                    notes
                        .extend(place.field.map(|field| format!("of={}", name(self.known.classes.field(field).class))));
                }
                Operation::Guard(_, trap) => notes.extend(action_note(trap)),
                Operation::Call(callee) => {
                    notes.extend(node.kind.map(|kind| format!("kind={}", kind.name())));
                    notes.extend(match callee {
                        Callee::Dispatch(Linkage::Virtual { index, .. }) => Some(format!("index={index}")),
                        Callee::Dispatch(Linkage::Interface { interface, index, .. }) => {
                            Some(format!("of={} index={index}", name(interface)))
                        }
                        Callee::Raise(Failure::ClassCast(class)) => Some(format!("of={}", name(class))),
                        _ => None,
                    });
                }
                _ => {}
            }
            notes.extend(node.safepoint.and_then(|safepoint| self.resume_note(safepoint)));
            notes.extend(self.facts(id));
            notes
        })
    }

    fn exit_notes(&self, block: &Block) -> String {
        let Terminator::Deoptimize(trap, safepoint, _) = block.terminator else { return String::new() };
        self.notes("  ", || action_note(trap).into_iter().chain(self.resume_note(safepoint)).collect())
    }

    fn resume_note(&self, safepoint: SafepointId) -> Option<String> {
        match self.graph.safepoints[safepoint].resume {
            ResumeMode::Reexecute | ResumeMode::InCall => None,
            unusual => Some(format!("resume={unusual:?}")),
        }
    }

    /// A method's name, with its parameters if the program has overloaded it.
    fn method(&self, method: MethodId) -> String {
        let (known, info) = (self.known, self.known.classes.method_info(method));
        let holder = known.classes.holder(method);
        let shares_name = |other| other != method && known.classes.method_info(other).name == info.name;
        if holder.is_jdk() && !self.complete || !holder.methods().any(shares_name) {
            return known.classes.method_name(method);
        } else if self.complete {
            return format!("{}{}", known.classes.method_name(method), info.descriptor);
        }
        format!("{}({})", known.classes.method_name(method), descriptor::source_parameters(&info.descriptor))
    }

    fn heading(&self, id: BlockId) -> String {
        let declared = |&value: &ValueId| {
            format!("{}: {}{}", self.value(value), self.graph.kind(value).name(), self.notes(" ", || self.facts(value)))
        };
        let parameters = joined(self.graph.blocks[id].parameters.iter().map(declared), ", ");
        let parameters = if parameters.is_empty() { parameters } else { format!("({parameters})") };
        format!("{id}{parameters}:{}", if self.structure.loop_at(id).is_some() { "  loop" } else { "" })
    }

    fn value(&self, value: ValueId) -> String {
        match self.graph.as_constant(value) {
            Some(Constant::Int(int)) => int.to_string(),
            Some(Constant::Long(long)) => format!("{long}L"),
            Some(Constant::Float(bits)) => format!("{:?}f", f32::from_bits(bits)),
            Some(Constant::Double(bits)) => format!("{:?}", f64::from_bits(bits)),
            Some(Constant::Null) => "null".into(),
            Some(Constant::Object(index)) => {
                format!(
                    "{}#{index}",
                    class_name(self.known, self.known.heap.class_of(self.graph.objects[index as usize]))
                )
            }
            None => match self.locations.and_then(|(locations, target)| Some(target.name(locations[value]?))) {
                Some(location) => format!("{value}@{location}"),
                None => value.to_string(),
            },
        }
    }

    fn values(&self, values: &[ValueId]) -> String {
        joined(values.iter().map(|&value| self.value(value)), ", ")
    }

    /// A value that is the address of a class record.
    fn class(&self, value: ValueId) -> String {
        let class = self.graph.as_int(value).and_then(|record| self.known.class_of_record(record));
        class.map_or_else(|| self.value(value), |class| class_name(self.known, class))
    }

    fn input(&self, node: ValueId, index: usize) -> String {
        let Node { operation, inputs, .. } = &self.graph.nodes[node];
        if *operation == Operation::IsSubtype { self.class(inputs[index]) } else { self.value(inputs[index]) }
    }

    fn test(&self, condition: Condition, x: ValueId, y: ValueId) -> String {
        let right = if self.records.contains(&x) { self.class(y) } else { self.value(y) };
        format!("{} {} {right}", self.value(x), relation(condition, self.graph.kind(x)))
    }

    fn place(&self, place: MemoryLocation, inputs: &[ValueId]) -> String {
        let base = self.value(inputs[0]);
        let on_object = self.graph.kind(inputs[0]) == Kind::Reference;
        match (place.area, place.field) {
            (Area::Element, _) => format!("{base}[{}]", self.value(inputs[1])),
            (Area::Field, Some(field)) => format!("{base}.{}", self.known.classes.field_info(field).name),
            (Area::Static, Some(field)) => {
                format!(
                    "{}.{}",
                    class_name(self.known, self.known.classes.field(field).class),
                    self.known.classes.field_info(field).name
                )
            }
            _ if on_object && place == MemoryLocation::CLASS => format!("{base}.class"),
            _ if on_object && place == MemoryLocation::LENGTH => format!("{base}.length"),
            _ => format!("[{base} + {}]", place.offset),
        }
    }

    fn node(&self, id: ValueId) -> String {
        let (known, node) = (self.known, &self.graph.nodes[id]);
        let (inputs, kind) = (&node.inputs[..], node.kind.map_or("", |kind| kind.name()));
        let (all, volatile) = (self.values(inputs), if node.facts.volatile { " volatile" } else { "" });
        let text = match node.operation {
            Operation::Unary(op) => format!("{}.{kind} {all}", lower_case(op)),
            Operation::Binary(op) => format!("{}.{kind} {all}", lower_case(op)),
            Operation::Compare(condition) => self.test(condition, inputs[0], inputs[1]),
            Operation::Select(condition) => {
                let show = |value| if self.records.contains(&id) { self.class(value) } else { self.value(value) };
                format!("{} ? {} : {}", self.test(condition, inputs[0], inputs[1]), show(inputs[2]), show(inputs[3]))
            }
            Operation::Load(place) => {
                format!("load.{}{volatile} {}", lower_case(place.access), self.place(place, inputs))
            }
            Operation::Store(place) => {
                let value = self.value(inputs[inputs.len() - 1]);
                format!("store.{}{volatile} {} = {value}", lower_case(place.access), self.place(place, inputs))
            }
            Operation::IsSubtype => format!("{} <: {}", self.class(inputs[0]), self.class(inputs[1])),
            Operation::New(class) => format!("new {}", class_name(known, class)),
            Operation::NewArray(class) | Operation::NewMultiArray(class) => {
                format!("new {}({all})", class_name(known, class))
            }
            Operation::Guard(condition, trap) => {
                format!("guard {}  else {}", self.test(condition, inputs[0], inputs[1]), trap.reason)
            }
            Operation::Call(callee) => format!("{}({all})", self.callee(callee)),
            plain => format!("{} {all}", lower_case(plain)).trim_end().into(),
        };
        let is_named = node.kind.is_some() || matches!(node.operation, Operation::Guard(..));
        let result = if is_named { format!("{} = ", self.value(id)) } else { String::new() };
        format!("{result}{text}")
    }

    fn callee(&self, callee: Callee) -> String {
        let name = |method| self.method(method);
        match callee {
            Callee::Direct(method) | Callee::Dispatch(Linkage::Direct(method) | Linkage::Adapter { method, .. }) => {
                format!("call {}", name(method))
            }
            Callee::Dispatch(Linkage::Virtual { method, .. }) => format!("call.virtual {}", name(method)),
            Callee::Dispatch(Linkage::Interface { method, .. }) => format!("call.interface {}", name(method)),
            Callee::Dispatch(Linkage::Handle(linker)) => format!("call.handle {linker:?}"),
            Callee::Raise(failure) => format!("raise {}", format!("{failure:?}").split('(').next().unwrap_or_default()),
        }
    }

    fn terminator(&self, terminator: &Terminator) -> String {
        match terminator {
            Terminator::Jump(next, arguments) if arguments.is_empty() => format!("jump {next}"),
            Terminator::Jump(next, arguments) => format!("jump {next}({})", self.values(arguments)),
            Terminator::Branch { condition, inputs: [x, y], then, otherwise } => {
                format!("if {} then {then} else {otherwise}", self.test(*condition, *x, *y))
            }
            Terminator::Switch { value, cases, targets } => {
                let cases = cases.iter().map(|&(key, target)| format!("{key}: {}, ", targets[target as usize]));
                format!("switch {} {{{}default: {}}}", self.value(*value), cases.collect::<String>(), targets[0])
            }
            Terminator::Catch { normal, handler } => format!("jump {normal}, or to {handler} if it throws"),
            Terminator::Return(None) => "return".into(),
            Terminator::Return(Some(value)) => format!("return {}", self.value(*value)),
            Terminator::Throw(value) => format!("throw {}", self.value(*value)),
            Terminator::Deoptimize(trap, ..) => format!("deoptimize {}", trap.reason),
            Terminator::Unreachable => "unreachable".into(),
        }
    }

    fn safepoint(&self, id: SafepointId) -> String {
        let safepoint = &self.graph.safepoints[id];
        let frames = joined(self.graph.frames(safepoint.state).map(|frame| self.frame(frame)), " in ");
        let removed = safepoint.removed.iter().map(|object| format!(", {}", self.removed(object)));
        let elided = safepoint.elided_locks.iter().map(|index| format!(", lock {index} is elided"));
        format!(" at {frames}{}", removed.chain(elided).collect::<String>())
    }

    fn removed(&self, object: &RemovedObject) -> String {
        let fields = object.fields.iter().map(|field| {
            let access = if self.complete { format!(".{}", lower_case(field.access)) } else { String::new() };
            format!("+{}{access}: {}", field.offset, self.value(field.value))
        });
        let length = object.length.map_or(String::new(), |length| format!("({length})"));
        format!("{} is {}{length}{{{}}}", object.value, class_name(self.known, object.class), joined(fields, ", "))
    }

    fn frame(&self, frame: &FrameState) -> String {
        let slots = |slots: &[Option<ValueId>]| {
            joined(slots.iter().map(|slot| slot.map_or("_".into(), |it| self.value(it))), " ")
        };
        let mut text = slots(&frame.locals);
        if !frame.operands.is_empty() {
            text += &format!(" | {}", slots(&frame.operands));
        }
        if !frame.monitors.is_empty() {
            text += &format!(" | locks {}", self.values(&frame.monitors));
        }
        format!("{}@{} [{}]", self.method(frame.method), frame.bci, text.trim_start())
    }
}
