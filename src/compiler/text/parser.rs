//! Reading the IR's complete form. Classes, fields and methods must have been loaded.

use super::{class_name, lower_case};
use crate::classfile::Kind;
use crate::compiler::ir::{Access, Area, Block, BlockId, Callee, Condition, Constant, Facts, Failure};
use crate::compiler::ir::{
    FrameState, Graph, MemoryLocation, Node, Operation, Origin, Protection, Protections, RemovedField,
};
use crate::compiler::ir::{RemovedObject, ResumeMode, Safepoint, SafepointId, Terminator, Trap, ValueId};
use crate::compiler::knowledge::Knowledge;
use crate::compiler::wasm::abi::LINKERS;
use crate::heap::Ref;
use crate::heap::layout::ELEMENTS_OFFSET;
use crate::runtime::{ClassId, Linkage, MethodId};
use rustc_hash::FxHashMap;

/// Values and blocks keep their numbers, so tables are made as large as the greatest.
const GREATEST_NUMBER: usize = 1 << 20;

const KINDS: [Kind; 5] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Reference];

/// The sections of one line.
#[derive(Default)]
struct Line<'t> {
    body: &'t str,
    trap: &'t str,
    needs: &'t str,
    notes: &'t str,
    state: Option<&'t str>,
}

struct Parser<'a> {
    known: Knowledge<'a>,
    classes: FxHashMap<String, ClassId>,
    graph: Graph,
    block: BlockId,
    /// The text does not keep origins, so a node has that of the last frame state.
    origin: Origin,
}

pub fn parse(known: Knowledge, text: &str) -> Result<Graph, String> {
    let classes = known.classes.ids().map(|class| (class_name(known, class), class)).collect();
    let origin = Origin::new(MethodId::from_raw(0), 0, None);
    let mut parser = Parser { known, classes, graph: Graph::default(), block: Graph::ENTRY, origin };
    let words = || text.split(|c: char| !c.is_alphanumeric());
    let count = |letter| words().filter_map(|word| number(letter, word)).max().map_or(0, |greatest| greatest + 1);
    for _ in 0..count('v') {
        parser.graph.add(Operation::Parameter, &[], None, origin);
    }
    parser.graph.blocks.resize(count('b').max(1), Block::default());
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let read = if line.starts_with(' ') { parser.statement(&Line::of(line.trim())) } else { parser.heading(line) };
        read.ok_or_else(|| format!("cannot read `{}`", line.trim()))?;
    }
    Ok(parser.graph)
}

fn number(letter: char, word: &str) -> Option<usize> {
    word.strip_prefix(letter)?.parse().ok().filter(|&number| number < GREATEST_NUMBER)
}

fn value_id(word: &str) -> Option<ValueId> {
    number('v', word).map(ValueId::new)
}

fn block_id(word: &str) -> Option<BlockId> {
    number('b', word).map(BlockId::new)
}

fn named<T: std::fmt::Debug + Copy>(all: &[T], name: &str) -> Option<T> {
    all.iter().copied().find(|&each| lower_case(each) == name.to_lowercase())
}

/// A variant of an enum, by the name that serde gives it. So a new operation needs no line here.
fn from_name<T: serde::de::DeserializeOwned>(name: &str) -> Option<T> {
    serde_json::from_value(name.into()).ok()
}

fn list(text: &str) -> impl Iterator<Item = &str> {
    text.split(", ").filter(|item| !item.is_empty())
}

/// Splits `name(items)`. Without the brackets there are no items.
fn applied(text: &str) -> (&str, &str) {
    text.strip_suffix(')').and_then(|text| text.rsplit_once('(')).unwrap_or((text, ""))
}

/// The value of the note `key=value`, or nothing at all for the note `key`.
fn note<'t>(notes: &'t str, key: &str) -> Option<&'t str> {
    notes.split(' ').map(|it| it.split_once('=').unwrap_or((it, ""))).find(|it| it.0 == key).map(|it| it.1)
}

impl<'t> Line<'t> {
    fn of(text: &'t str) -> Self {
        let (text, state) = text.split_once(" at ").map_or((text, None), |(text, state)| (text, Some(state)));
        let mut line = Line { state, ..Line::default() };
        for section in text.split("  ") {
            match section.split_once(' ') {
                Some(("else", trap)) => line.trap = trap,
                Some(("needs", needs)) => line.needs = needs,
                _ if section.starts_with('{') => line.notes = section.trim_matches(['{', '}']),
                _ => line.body = section,
            }
        }
        line
    }

    fn trap(&self, reason: &str) -> Option<Trap> {
        let action = from_name(note(self.notes, "action").unwrap_or("maybe_recompile"))?;
        Some(Trap { reason: from_name(reason)?, action })
    }

    fn protections(&self) -> Option<Protections> {
        let one = |text: &str| match text.rsplit_once(' ') {
            Some(("branch to", way)) => block_id(way).map(Protection::Branch),
            Some(("block", block)) => block_id(block).map(Protection::Block),
            _ => value_id(text).map(Protection::Guard),
        };
        list(self.needs).map(one).collect()
    }
}

/// An operation with its inputs, and the kind of its result.
type Read = (Operation, Vec<ValueId>, Option<Kind>);

impl Parser<'_> {
    fn class(&self, name: &str) -> Option<ClassId> {
        self.classes.get(name).copied()
    }

    fn method(&self, text: &str) -> Option<MethodId> {
        let (class, rest) = text.split_once("::")?;
        let (name, descriptor) = rest.split_at(rest.find('(').unwrap_or(rest.len()));
        self.known.classes[self.class(class)?].methods().find(|&method| {
            let info = self.known.classes.method_info(method);
            *info.name == *name && info.descriptor.starts_with(descriptor)
        })
    }

    fn facts(&self, notes: &str) -> Option<Facts> {
        let class = match note(notes, "class") {
            Some(name) => Some(self.class(name)?),
            None => None,
        };
        let [exact, non_null, boolean] = ["exact", "non-null", "boolean"].map(|flag| note(notes, flag).is_some());
        let least = note(notes, "least").and_then(|least| least.parse().ok());
        Some(Facts { class, exact, non_null, boolean, least, ..Facts::default() })
    }

    fn value(&mut self, text: &str) -> Option<ValueId> {
        if let Some((class, index)) = text.split_once('#') {
            return self.object(self.class(class)?, index.parse::<u16>().ok()?.into());
        }
        let constant = (text == "null").then_some(Constant::Null);
        let constant = constant
            .or_else(|| text.parse().ok().map(Constant::Int))
            .or_else(|| text.strip_suffix('L')?.parse().ok().map(Constant::Long))
            .or_else(|| text.parse().ok().map(|double: f64| Constant::Double(double.to_bits())))
            .or_else(|| text.strip_suffix('f')?.parse().ok().map(|float: f32| Constant::Float(float.to_bits())))
            .or_else(|| Some(Constant::Int(self.known.record(self.class(text)?))));
        value_id(text).or_else(|| Some(self.graph.constant(constant?)))
    }

    /// The text has only a constant object's class and number, so any instance of that class will do for it.
    fn object(&mut self, class: ClassId, index: usize) -> Option<ValueId> {
        let objects = &mut self.graph.objects;
        objects.resize(objects.len().max(index + 1), Ref::NULL);
        if objects[index].is_null() {
            objects[index] = self.known.heap.objects().find(|&object| self.known.heap.class_of(object) == class)?;
        }
        let value = self.graph.constant(Constant::Object(index as u32));
        self.graph.nodes[value].facts = Facts::exactly(class);
        Some(value)
    }

    fn values(&mut self, text: &str) -> Option<Vec<ValueId>> {
        list(text).map(|item| self.value(item)).collect()
    }

    fn test(&mut self, text: &str) -> Option<(Condition, [ValueId; 2])> {
        let [x, relation, y] = text.split(' ').collect::<Vec<_>>()[..] else { return None };
        let condition = match relation {
            "==" => Condition::Eq,
            "!=" => Condition::Ne,
            "<" => Condition::Lt,
            "<=" => Condition::Le,
            ">=" | "!<" => Condition::NotLt,
            ">" | "!<=" => Condition::NotLe,
            "<u" => Condition::Below,
            ">=u" => Condition::NotBelow,
            _ => return None,
        };
        Some((condition, [self.value(x)?, self.value(y)?]))
    }

    fn heading(&mut self, text: &str) -> Option<()> {
        let (name, parameters) = applied(text.trim_end_matches("  loop").strip_suffix(':')?);
        self.block = block_id(name)?;
        for parameter in list(parameters) {
            let (name, declared) = parameter.split_once(": ")?;
            let (kind, notes) = declared.split_once(' ').unwrap_or((declared, ""));
            let (id, facts) = (value_id(name)?, self.facts(notes.trim_matches(['{', '}']))?);
            (self.graph.nodes[id].kind, self.graph.nodes[id].facts) = (Some(named(&KINDS, kind)?), facts);
            self.graph.blocks[self.block].parameters.push(id);
        }
        Some(())
    }

    fn statement(&mut self, line: &Line) -> Option<()> {
        let (word, rest) = line.body.split_once(' ').unwrap_or((line.body, ""));
        let terminator = match word {
            "jump" => self.jump(rest)?,
            "if" => {
                let (test, ways) = rest.split_once(" then ")?;
                let ((condition, inputs), (then, otherwise)) = (self.test(test)?, ways.split_once(" else ")?);
                Terminator::Branch { condition, inputs, then: block_id(then)?, otherwise: block_id(otherwise)? }
            }
            "switch" => self.switch(rest)?,
            "return" => Terminator::Return(self.values(rest)?.pop()),
            "throw" => Terminator::Throw(self.value(rest)?),
            "deoptimize" => Terminator::Deoptimize(line.trap(rest)?, self.safepoint(line, false)?, self.origin),
            "unreachable" => Terminator::Unreachable,
            _ => return self.node(line),
        };
        let block = &mut self.graph.blocks[self.block];
        (block.terminator, block.exit_protections) = (terminator, line.protections()?);
        Some(())
    }

    fn jump(&mut self, text: &str) -> Option<Terminator> {
        if let Some((normal, handler)) = text.strip_suffix(" if it throws").and_then(|it| it.split_once(", or to ")) {
            return Some(Terminator::Catch { normal: block_id(normal)?, handler: block_id(handler)? });
        }
        let (target, arguments) = applied(text);
        Some(Terminator::Jump(block_id(target)?, self.values(arguments)?))
    }

    fn switch(&mut self, text: &str) -> Option<Terminator> {
        let (value, table) = text.strip_suffix('}')?.split_once(" {")?;
        let (keyed, default) = table.split_once("default: ")?;
        let (mut cases, mut targets) = (Vec::new(), indexmap::IndexSet::from([block_id(default)?]));
        for case in list(keyed) {
            let (key, target) = case.split_once(": ")?;
            cases.push((key.parse().ok()?, targets.insert_full(block_id(target)?).0 as u32));
        }
        Some(Terminator::Switch { value: self.value(value)?, cases, targets: targets.into_iter().collect() })
    }

    fn node(&mut self, line: &Line) -> Option<()> {
        let name = line.body.split_once(" = ").and_then(|(name, text)| Some((value_id(name)?, text)));
        let text = name.map_or(line.body, |(_, text)| text);
        let (operation, inputs, kind) = self.operation(&text.replacen(" volatile ", " ", 1), line)?;
        let facts = match operation {
            Operation::New(class) | Operation::NewArray(class) | Operation::NewMultiArray(class) => {
                Facts::exactly(class)
            }
            _ => Facts { volatile: text.contains(" volatile "), ..self.facts(line.notes)? },
        };
        let safepoint = match line.state {
            Some(_) => Some(self.safepoint(line, matches!(operation, Operation::Call(_)))?),
            None => None,
        };
        let (protections, origin) = (line.protections()?, self.origin);
        let id = name.map_or_else(|| self.graph.add(operation, &[], None, origin), |(id, _)| id);
        self.graph.nodes[id] = Node { operation, inputs: inputs.into(), protections, kind, safepoint, origin, facts };
        self.graph.blocks[self.block].nodes.push(id);
        Some(())
    }

    fn operation(&mut self, text: &str, line: &Line) -> Option<Read> {
        let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
        let (name, suffix) = word.split_once('.').unwrap_or((word, ""));
        Some(match name {
            "guard" => {
                let (condition, inputs) = self.test(rest)?;
                (Operation::Guard(condition, line.trap(line.trap)?), inputs.into(), None)
            }
            "load" => {
                let (place, inputs) = self.place(from_name(suffix)?, rest, line.notes)?;
                (Operation::Load(place), inputs, Some(place.access.kind()))
            }
            "store" => {
                let (address, value) = rest.split_once(" = ")?;
                let (place, mut inputs) = self.place(from_name(suffix)?, address, line.notes)?;
                inputs.push(self.value(value)?);
                (Operation::Store(place), inputs, None)
            }
            "new" => {
                let (class, lengths) = applied(rest);
                let (class, lengths) = (self.class(class)?, self.values(lengths)?);
                let forms = [Operation::New, Operation::NewArray, Operation::NewMultiArray];
                (forms[lengths.len().min(2)](class), lengths, Some(Kind::Reference))
            }
            "call" | "raise" => {
                let (target, arguments) = applied(rest);
                let kind = note(line.notes, "kind").and_then(|kind| named(&KINDS, kind));
                (Operation::Call(self.callee(word, target, line.notes)?), self.values(arguments)?, kind)
            }
            "lock" => (Operation::Lock, self.values(rest)?, None),
            "unlock" => (Operation::Unlock, self.values(rest)?, None),
            "poll" => (Operation::Poll, Vec::new(), None),
            "accesspoll" => (Operation::AccessPoll, Vec::new(), None),
            "caught" => (Operation::Caught, Vec::new(), Some(Kind::Reference)),
            _ => match from_name(name).map(Operation::Unary).or_else(|| from_name(name).map(Operation::Binary)) {
                Some(operation) => (operation, self.values(rest)?, Some(named(&KINDS, suffix)?)),
                None => self.comparison(text)?,
            },
        })
    }

    fn comparison(&mut self, text: &str) -> Option<Read> {
        if let Some((sub, sup)) = text.split_once(" <: ") {
            return Some((Operation::IsSubtype, vec![self.value(sub)?, self.value(sup)?], Some(Kind::Int)));
        }
        let Some((test, choices)) = text.split_once(" ? ") else {
            let (condition, inputs) = self.test(text)?;
            return Some((Operation::Compare(condition), inputs.into(), Some(Kind::Int)));
        };
        let ((condition, [x, y]), (then, otherwise)) = (self.test(test)?, choices.split_once(" : ")?);
        let (then, otherwise) = (self.value(then)?, self.value(otherwise)?);
        Some((Operation::Select(condition), vec![x, y, then, otherwise], self.graph.nodes[then].kind))
    }

    fn place(&mut self, access: Access, text: &str, notes: &str) -> Option<(MemoryLocation, Vec<ValueId>)> {
        if let Some((base, offset)) = text.trim_matches(['[', ']']).split_once(" + ") {
            let base = self.value(base)?;
            let area = match (self.graph.as_int(base), self.graph.nodes[base].kind?) {
                (Some(0), _) => Area::Static,
                (_, Kind::Reference) => Area::Field,
                _ => Area::Immutable,
            };
            return Some((MemoryLocation { area, access, offset: offset.parse().ok()?, field: None }, vec![base]));
        }
        if let Some((array, index)) = text.strip_suffix(']').and_then(|text| text.rsplit_once('[')) {
            let place = MemoryLocation { area: Area::Element, access, offset: ELEMENTS_OFFSET, field: None };
            return Some((place, vec![self.value(array)?, self.value(index)?]));
        }
        let (base, name) = text.rsplit_once('.')?;
        let (area, holder, base) = match (note(notes, "of"), self.class(base)) {
            (Some(holder), _) => (Area::Field, self.class(holder)?, self.value(base)?),
            (None, Some(holder)) => (Area::Static, holder, self.graph.int(0)),
            (None, None) if name == "class" => return Some((MemoryLocation::CLASS, vec![self.value(base)?])),
            (None, None) if name == "length" => return Some((MemoryLocation::LENGTH, vec![self.value(base)?])),
            (None, None) => return None,
        };
        let field = self.known.classes.find_field(holder, name)?;
        Some((
            MemoryLocation { area, access, offset: self.known.classes.field(field).offset, field: Some(field) },
            vec![base],
        ))
    }

    fn callee(&self, word: &str, target: &str, notes: &str) -> Option<Callee> {
        let (index, class) = (|| note(notes, "index")?.parse().ok(), || self.class(note(notes, "of")?));
        Some(match word {
            "call" => Callee::Direct(self.method(target)?),
            "call.virtual" => Callee::Dispatch(Linkage::Virtual { method: self.method(target)?, index: index()? }),
            "call.interface" => Callee::Dispatch(Linkage::Interface {
                method: self.method(target)?,
                interface: class()?,
                index: index()?,
            }),
            "call.handle" => Callee::Dispatch(Linkage::Handle(named(&LINKERS, target)?)),
            "raise" if target == "ClassCast" => Callee::Raise(Failure::ClassCast(class()?)),
            "raise" => Callee::Raise(from_name(target)?),
            _ => return None,
        })
    }

    fn safepoint(&mut self, line: &Line, is_call: bool) -> Option<SafepointId> {
        let mut parts = line.state?.split(", lock ");
        let state = parts.next()?;
        let elided_locks = parts.map(|it| it.strip_suffix(" is elided")?.parse().ok()).collect::<Option<_>>()?;
        let (frames, removed) = state.split_once("], ").unwrap_or((state.trim_end_matches(']'), ""));
        let mut caller = None;
        for frame in frames.rsplit("] in ") {
            let frame = FrameState { caller, ..self.frame(frame)? };
            self.origin = Origin::new(frame.method, frame.bci, None);
            caller = Some(self.graph.states.push(frame));
        }
        let removed = removed.split_terminator('}').map(|it| self.removed(it.trim_start_matches(", ")));
        let removed = removed.collect::<Option<_>>()?;
        let usual = if is_call { ResumeMode::InCall } else { ResumeMode::Reexecute };
        let resume = note(line.notes, "resume")
            .map_or(Some(usual), |it| named(&[ResumeMode::BeforeLock, ResumeMode::Throwing], it))?;
        Some(self.graph.safepoints.push(Safepoint { removed, elided_locks, ..Safepoint::new(caller?, resume) }))
    }

    fn frame(&mut self, text: &str) -> Option<FrameState> {
        let (place, slots) = text.split_once(" [")?;
        let (method, bci) = place.rsplit_once('@')?;
        let (slots, monitors) = slots.split_once("| locks ").unwrap_or((slots, ""));
        let (locals, operands) = slots.split_once('|').unwrap_or((slots, ""));
        let mut slots = |text: &str| -> Option<Vec<_>> {
            text.split_whitespace()
                .map(|slot| if slot == "_" { Some(None) } else { self.value(slot).map(Some) })
                .collect()
        };
        let (locals, operands) = (slots(locals)?, slots(operands)?);
        let (method, bci, monitors) = (self.method(method)?, bci.parse().ok()?, self.values(monitors)?);
        Some(FrameState { caller: None, method, bci, locals, operands, monitors })
    }

    fn removed(&mut self, text: &str) -> Option<RemovedObject> {
        let (name, text) = text.split_once(" is ")?;
        let (class, fields) = text.split_once('{')?;
        let ((class, length), value) = (applied(class), value_id(name)?);
        self.graph.nodes[value].kind = Some(Kind::Reference);
        let field = |text: &str| {
            let (place, value) = text.split_once(": ")?;
            let (offset, access) = place.split_once('.')?;
            Some(RemovedField { offset: offset.parse().ok()?, access: from_name(access)?, value: self.value(value)? })
        };
        let fields = list(fields).map(field).collect::<Option<_>>()?;
        Some(RemovedObject { value, class: self.class(class)?, length: length.parse().ok(), fields })
    }
}
