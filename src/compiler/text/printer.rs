//! Writing the IR.

use super::spelling::Spelling;
use super::{class_name, expansion, lower_case, relation};
use crate::classfile::{Kind, descriptor};
use crate::compiler::ir::{Area, Block, BlockId, Callee, Condition, Constant, Failure, FrameState, Graph, Operation};
use crate::compiler::ir::{MemoryLocation, Protection, Protections, RemovedObject, ResumeMode, SafepointId};
use crate::compiler::ir::{Node, Structure, Terminator, Trap, ValueId};
use crate::compiler::knowledge::Knowledge;
use crate::compiler::lowering::Expansions;
use crate::events::TrapAction;
use crate::frames::{Location, Target};
use crate::runtime::{Linkage, MethodId};
use index_vec::IndexVec;
use rustc_hash::FxHashSet;

type Locations = IndexVec<ValueId, Option<Location>>;

/// What it takes to print one graph.
pub struct Listing<'a> {
    pub(super) known: Knowledge<'a>,
    pub(super) graph: &'a Graph,
    pub(super) structure: &'a Structure,
    locations: Option<(&'a Locations, Target)>,
    expansions: Option<&'a Expansions>,
    complete: bool,
    /// The ints that are addresses of class records. A constant beside one is printed as its class.
    records: FxHashSet<ValueId>,
}

fn needs(protections: &Protections) -> Spelling {
    let mut tests = protections.iter().map(|test| match test {
        Protection::Guard(guard) => Spelling::of_value(guard, test.to_string()),
        _ => Spelling::of(&test.to_string()),
    });
    Spelling::of(if protections.is_empty() { "" } else { "  needs " }) + Spelling::joined(&mut tests, ", ")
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

    pub fn lines(&self) -> Vec<String> {
        let line = |code: Spelling, safepoint: Option<SafepointId>| {
            (Spelling::of("  ") + code + safepoint.map(|it| self.safepoint(it)).unwrap_or_default()).text()
        };
        let mut lines = Vec::new();
        for &id in &self.structure.order {
            let block = &self.graph.blocks[id];
            lines.push(self.heading(id).text());
            for &value in &block.nodes {
                lines.push(line(self.operation(value), self.graph.nodes[value].safepoint));
                lines.extend(self.steps(value));
            }
            lines.push(line(self.ending(block), block.terminator.safepoint()));
        }
        lines
    }

    /// A node's line, less its frame state.
    pub(super) fn operation(&self, id: ValueId) -> Spelling {
        self.node(id) + needs(&self.graph.nodes[id].protections) + self.node_notes(id)
    }

    /// A block's last line, less its frame state.
    pub(super) fn ending(&self, block: &Block) -> Spelling {
        self.terminator(&block.terminator) + needs(&block.exit_protections) + self.exit_notes(block)
    }

    /// The lines beneath an operation that has been lowered.
    pub(super) fn steps(&self, id: ValueId) -> Vec<String> {
        let Some(expansion) = self.expansions.and_then(|expansions| expansions.get(&id)) else { return Vec::new() };
        let is_call = matches!(self.graph.nodes[id].operation, Operation::Call(_));
        let ending = if is_call { "call".into() } else { (self.value(id) + " =").text() };
        expansion::lines(self.known, expansion, &|index| self.input(id, index).text(), &ending)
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

    pub(super) fn heading(&self, id: BlockId) -> Spelling {
        let declared = |&value: &ValueId| {
            self.value(value) + ": " + self.graph.kind(value).name() + self.notes(" ", || self.facts(value))
        };
        let (name, parameters) = (Spelling::of(&id.to_string()), &self.graph.blocks[id].parameters);
        let list = Spelling::joined(&mut parameters.iter().map(declared), ", ");
        let start = if parameters.is_empty() { name } else { name + "(" + list + ")" };
        start + if self.structure.loop_at(id).is_some() { ":  loop" } else { ":" }
    }

    fn value(&self, value: ValueId) -> Spelling {
        let Some(constant) = self.graph.as_constant(value) else {
            let location = self.locations.and_then(|(locations, target)| Some(target.name(locations[value]?)));
            return Spelling::of_value(value, location.map_or(value.to_string(), |at| format!("{value}@{at}")));
        };
        Spelling::of(&match constant {
            Constant::Int(int) => int.to_string(),
            Constant::Long(long) => format!("{long}L"),
            Constant::Float(bits) => format!("{:?}f", f32::from_bits(bits)),
            Constant::Double(bits) => format!("{:?}", f64::from_bits(bits)),
            Constant::Null => "null".into(),
            Constant::Object(index) => {
                let class = self.known.heap.class_of(self.graph.objects[index as usize]);
                format!("{}#{index}", class_name(self.known, class))
            }
        })
    }

    fn values(&self, values: &[ValueId]) -> Spelling {
        Spelling::joined(&mut values.iter().map(|&value| self.value(value)), ", ")
    }

    /// A value that is the address of a class record.
    fn class(&self, value: ValueId) -> Spelling {
        let class = self.graph.as_int(value).and_then(|record| self.known.class_of_record(record));
        class.map_or_else(|| self.value(value), |class| Spelling::of(&class_name(self.known, class)))
    }

    fn input(&self, node: ValueId, index: usize) -> Spelling {
        let Node { operation, inputs, .. } = &self.graph.nodes[node];
        if *operation == Operation::IsSubtype { self.class(inputs[index]) } else { self.value(inputs[index]) }
    }

    fn test(&self, condition: Condition, x: ValueId, y: ValueId) -> Spelling {
        let right = if self.records.contains(&x) { self.class(y) } else { self.value(y) };
        self.value(x) + " " + relation(condition, self.graph.kind(x)) + " " + right
    }

    fn place(&self, place: MemoryLocation, inputs: &[ValueId]) -> Spelling {
        let (base, classes) = (self.value(inputs[0]), &self.known.classes);
        let on_object = self.graph.kind(inputs[0]) == Kind::Reference;
        match (place.area, place.field) {
            (Area::Element, _) => base + "[" + self.value(inputs[1]) + "]",
            (Area::Field, Some(field)) => base + "." + &*classes.field_info(field).name,
            (Area::Static, Some(field)) => {
                Spelling::of(&class_name(self.known, classes.field(field).class))
                    + "."
                    + &*classes.field_info(field).name
            }
            _ if on_object && place == MemoryLocation::CLASS => base + ".class",
            _ if on_object && place == MemoryLocation::LENGTH => base + ".length",
            _ => Spelling::of("[") + base + format!(" + {}]", place.offset),
        }
    }

    fn node(&self, id: ValueId) -> Spelling {
        let (known, node) = (self.known, &self.graph.nodes[id]);
        let (inputs, kind) = (&node.inputs[..], node.kind.map_or("", |kind| kind.name()));
        let (all, volatile) = (self.values(inputs), if node.facts.volatile { " volatile " } else { " " });
        let is_named = node.kind.is_some() || matches!(node.operation, Operation::Guard(..));
        let start = if is_named { self.value(id) + " = " } else { Spelling::default() };
        match node.operation {
            Operation::Unary(op) => start + lower_case(op) + "." + kind + " " + all,
            Operation::Binary(op) => start + lower_case(op) + "." + kind + " " + all,
            Operation::Compare(condition) => start + self.test(condition, inputs[0], inputs[1]),
            Operation::Select(condition) => {
                let show = |value| if self.records.contains(&id) { self.class(value) } else { self.value(value) };
                start + self.test(condition, inputs[0], inputs[1]) + " ? " + show(inputs[2]) + " : " + show(inputs[3])
            }
            Operation::Load(place) => start + "load." + lower_case(place.access) + volatile + self.place(place, inputs),
            Operation::Store(place) => {
                let value = self.value(inputs[inputs.len() - 1]);
                start + "store." + lower_case(place.access) + volatile + self.place(place, inputs) + " = " + value
            }
            Operation::IsSubtype => start + self.class(inputs[0]) + " <: " + self.class(inputs[1]),
            Operation::New(class) => start + "new " + class_name(known, class),
            Operation::NewArray(class) | Operation::NewMultiArray(class) => {
                start + "new " + class_name(known, class) + "(" + all + ")"
            }
            Operation::Guard(condition, trap) => {
                start + "guard " + self.test(condition, inputs[0], inputs[1]) + "  else " + trap.reason.name()
            }
            Operation::Call(callee) => start + self.callee(callee) + "(" + all + ")",
            plain => start + lower_case(plain) + if inputs.is_empty() { "" } else { " " } + all,
        }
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

    fn terminator(&self, terminator: &Terminator) -> Spelling {
        let of = Spelling::of;
        match terminator {
            Terminator::Jump(next, arguments) if arguments.is_empty() => of(&format!("jump {next}")),
            Terminator::Jump(next, arguments) => of(&format!("jump {next}(")) + self.values(arguments) + ")",
            Terminator::Branch { condition, inputs: [x, y], then, otherwise } => {
                of("if ") + self.test(*condition, *x, *y) + format!(" then {then} else {otherwise}")
            }
            Terminator::Switch { value, cases, targets } => {
                let cases = cases.iter().map(|&(key, target)| format!("{key}: {}, ", targets[target as usize]));
                of("switch ")
                    + self.value(*value)
                    + format!(" {{{}default: {}}}", cases.collect::<String>(), targets[0])
            }
            Terminator::Catch { normal, handler } => of(&format!("jump {normal}, or to {handler} if it throws")),
            Terminator::Return(None) => of("return"),
            Terminator::Return(Some(value)) => of("return ") + self.value(*value),
            Terminator::Throw(value) => of("throw ") + self.value(*value),
            Terminator::Deoptimize(trap, ..) => of("deoptimize ") + trap.reason.name(),
            Terminator::Unreachable => of("unreachable"),
        }
    }

    pub(super) fn safepoint(&self, id: SafepointId) -> Spelling {
        let safepoint = &self.graph.safepoints[id];
        let frames = Spelling::joined(&mut self.graph.frames(safepoint.state).map(|frame| self.frame(frame)), " in ");
        let text = safepoint.removed.iter().fold(Spelling::of(" at ") + frames, |text, it| text + self.removed(it));
        safepoint.elided_locks.iter().fold(text, |text, index| text + format!(", lock {index} is elided"))
    }

    fn removed(&self, object: &RemovedObject) -> Spelling {
        let mut fields = object.fields.iter().map(|field| {
            let access = if self.complete { format!(".{}", lower_case(field.access)) } else { String::new() };
            Spelling::of(&format!("+{}{access}: ", field.offset)) + self.value(field.value)
        });
        let name = Spelling::of(", ") + Spelling::of_value(object.value, object.value.to_string());
        let length = object.length.map_or(String::new(), |length| format!("({length})"));
        name + " is " + class_name(self.known, object.class) + length + "{" + Spelling::joined(&mut fields, ", ") + "}"
    }

    fn frame(&self, frame: &FrameState) -> Spelling {
        let slots = |slots: &[Option<ValueId>]| {
            Spelling::joined(&mut slots.iter().map(|slot| slot.map_or(Spelling::of("_"), |it| self.value(it))), " ")
        };
        let mut parts = Vec::new();
        parts.extend((!frame.locals.is_empty()).then(|| slots(&frame.locals)));
        parts.extend((!frame.operands.is_empty()).then(|| Spelling::of("| ") + slots(&frame.operands)));
        parts.extend((!frame.monitors.is_empty()).then(|| Spelling::of("| locks ") + self.values(&frame.monitors)));
        let start = Spelling::of(&format!("{}@{} [", self.method(frame.method), frame.bci));
        start + Spelling::joined(&mut parts.into_iter(), " ") + "]"
    }
}
