//! How a virtual or interface call finds its method: the words that it reads, for each class of receiver.
//!
//! Every address and value here is read from the heap, at the offsets that `compiler/lowering.rs` gives the real call.

use super::Vm;
use super::core::Core;
use super::counters::NamedMethod;
use crate::classfile::{self, Op};
use crate::compiler::wasm::abi::INSTALLED_CODE;
use crate::engine::{self, Engine};
use crate::heap::layout::{CLASS_OFFSET, LOCK_OFFSET, class_record, method_record};
use crate::heap::{Cell, Ref};
use crate::runtime::{ClassId, Linkage, MethodId, Runtime};
use serde::Serialize;

/// A call of `Object.hashCode` could have any class at all.
const MOST_RECEIVERS: usize = 40;

/// The ways that one call site can go.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Dispatch {
    pub is_interface: bool,
    /// Those that the profile names come first, and then the program's own classes.
    pub receivers: Vec<DispatchPath>,
    /// How many more loaded classes could be the receiver's.
    pub left_out: u32,
}

/// The look-up for one class of receiver. The word that is followed in each stop leads to the next stop.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct DispatchPath {
    pub class: String,
    pub loader_id: u32,
    /// How often the site's profile has seen it, if the profile names it.
    pub seen: Option<u32>,
    pub stops: Vec<DispatchStop>,
}

/// A stretch of memory that the look-up reads.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct DispatchStop {
    #[cfg_attr(target_arch = "wasm32", tsify(type = r#""object" | "class" | "itable" | "table" | "method" | "code""#))]
    pub part: &'static str,
    /// It is null for an object if the heap has none of the class, and for code that does not exist yet.
    pub address: Option<u32>,
    pub about: DispatchName,
    pub words: Vec<DispatchWord>,
    /// For code, the compilation that made it. Without one the method is interpreted.
    pub compile: Option<u32>,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct DispatchWord {
    pub offset: u32,
    pub name: String,
    pub value: u32,
    /// The class or method whose record it points to.
    pub points_to: Option<DispatchName>,
    pub is_followed: bool,
    /// Whether it is a count or a number, as opposed to an address or bits.
    pub is_number: bool,
}

/// A class, or a method if it has a descriptor.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct DispatchName {
    pub name: String,
    pub descriptor: Option<String>,
    pub loader_id: u32,
    /// Where a method starts.
    pub source_file: Option<String>,
    pub line: Option<u32>,
}

impl Vm {
    /// Returns `None` unless there is a linked call at that bytecode which goes through a vtable or an itable.
    #[doc(hidden)]
    pub fn dispatch(&self, caller: &NamedMethod, bci: u32) -> Option<Dispatch> {
        let Core { runtime, engine } = self.core.as_deref()?;
        let (caller, classes) = (caller.find(runtime)?, &runtime.classes);
        let pool = &classes.method_file(caller).pool;
        let instructions = classfile::decode(classes.code(caller)?, pool).ok()?;
        let Op::Invoke(kind, index) = instructions.iter().find(|it| it.bci == bci)?.op else { return None };
        let linkage = runtime.resolved_call(caller, bci, kind, index)?;
        let (slot, interface) = match linkage {
            Linkage::Virtual { index, .. } => (index, None),
            Linkage::Interface { interface, index, .. } => (index, Some(interface)),
            _ => return None,
        };
        let named = runtime.resolved_class(classes.method(caller).class, pool.member(index).class_index)?;

        let mut samples = vec![None; classes.len()];
        for object in runtime.heap.objects() {
            samples[runtime.heap.class_of(object).index()] = Some(object);
        }
        let profile = runtime.profiles.types(&runtime.heap, caller, bci).classes;
        let seen = |class| profile.iter().find(|row| row.0 == class).map(|row| row.1);
        let possible = classes.ids().filter(|&class| classes[class].is_concrete() || classes[class].is_array());
        let possible: Vec<_> = possible.filter(|&class| runtime.is_subtype(class, named)).collect();
        let rank = |class: ClassId| match seen(class) {
            Some(_) => 0,
            None => 1 + 2 * u8::from(classes[class].is_jdk()) + u8::from(samples[class.index()].is_none()),
        };
        let in_order = (0..5).flat_map(|wanted| possible.iter().copied().filter(move |&class| rank(class) == wanted));
        let reader = Reader { runtime, engine };
        let path = |class: ClassId| DispatchPath {
            class: classes.class_name(class),
            loader_id: classes[class].loader.raw(),
            seen: seen(class),
            stops: reader.look_up(class, samples[class.index()], interface, slot),
        };
        Some(Dispatch {
            is_interface: interface.is_some(),
            receivers: in_order.take(MOST_RECEIVERS).map(path).collect(),
            left_out: possible.len().saturating_sub(MOST_RECEIVERS) as u32,
        })
    }
}

struct Reader<'a> {
    runtime: &'a Runtime,
    engine: &'a Engine,
}

fn stop(part: &'static str, address: Option<u32>, about: DispatchName, words: Vec<DispatchWord>) -> DispatchStop {
    DispatchStop { part, address, about, words, compile: None }
}

impl Reader<'_> {
    fn look_up(&self, class: ClassId, object: Option<Ref>, interface: Option<ClassId>, slot: u32) -> Vec<DispatchStop> {
        let Runtime { classes, heap, .. } = self.runtime;
        let header = object.map(|Ref(object)| {
            let class = self.class_word(object, CLASS_OFFSET, "class");
            vec![DispatchWord { is_followed: true, ..class }, self.word(object, LOCK_OFFSET, "lock word")]
        });
        let mut stops = vec![stop("object", object.map(|it| it.0), self.class(class), header.unwrap_or_default())];
        let record = classes[class].record.0;
        let slots = match interface {
            None => self.slots(record, class_record::VTABLE, "vtable", slot, classes[class].vtable_length),
            Some(_) => vec![DispatchWord { is_followed: true, ..self.word(record, class_record::ITABLE, "itable") }],
        };
        stops.push(stop("class", Some(record), self.class(class), slots));
        if let Some(interface) = interface {
            let itable = followed(&stops).unwrap_or_default();
            stops.push(stop("itable", Some(itable), self.class(class), self.search(itable, classes[interface].record)));
            let Some(table) = followed(&stops) else { return stops };
            let length = classes[interface].methods().filter(|&it| classes.method(it).table_index.is_some()).count();
            let slots = self.slots(table, 0, "methods", slot, length as u32);
            stops.push(stop("table", Some(table), self.class(interface), slots));
        }
        stops.extend(followed(&stops).into_iter().flat_map(|record| self.way_into(heap.method_at(Cell(record)))));
        stops
    }

    /// One slot of a table of methods, between its neighbours.
    fn slots(&self, base: u32, start: u32, table: &str, slot: u32, length: u32) -> Vec<DispatchWord> {
        let entry = |index: u32| {
            let word = self.word(base, start + 4 * index, &format!("{table}[{index}]"));
            let points_to = Some(self.method(self.runtime.heap.method_at(Cell(word.value))));
            DispatchWord { points_to, is_followed: index == slot, ..word }
        };
        (slot.saturating_sub(1)..length.min(slot + 2)).map(entry).collect()
    }

    /// The interfaces that are compared with the wanted one, and then that one's table, if the class has it.
    fn search(&self, itable: u32, wanted: Cell) -> Vec<DispatchWord> {
        let mut words = Vec::new();
        for pair in (0..).step_by(8).take_while(|pair| self.runtime.heap.get::<u32>(itable + pair) != 0) {
            words.push(self.class_word(itable, pair, "interface"));
            if self.runtime.heap.get::<u32>(itable + pair) == wanted.0 {
                words.push(DispatchWord { is_followed: true, ..self.word(itable, pair + 4, "its table") });
                break;
            }
        }
        words
    }

    fn way_into(&self, method: MethodId) -> [DispatchStop; 2] {
        let record = self.runtime.classes.method(method).record.0;
        let compiled = self.engine.compiled_entry(self.runtime, method);
        let bytecode = self.word(record, engine::DECODING_OFFSET, "decoded bytecode");
        let address = compiled.map(|(_, address)| address).or(Some(bytecode.value).filter(|&it| it != 0));
        let number = |offset, name| DispatchWord { is_number: true, ..self.word(record, offset, name) };
        let words = vec![
            number(method_record::INVOCATIONS, "calls counted"),
            DispatchWord { is_followed: compiled.is_none(), ..bytecode },
            DispatchWord { is_followed: compiled.is_some(), ..number(INSTALLED_CODE, "compilation") },
        ];
        let code = stop("code", address, self.method(method), Vec::new());
        [
            stop("method", Some(record), self.method(method), words),
            DispatchStop { compile: compiled.map(|it| it.0), ..code },
        ]
    }

    fn word(&self, base: u32, offset: u32, name: &str) -> DispatchWord {
        let value = self.runtime.heap.get(base + offset);
        DispatchWord { offset, name: name.into(), value, points_to: None, is_followed: false, is_number: false }
    }

    fn class_word(&self, base: u32, offset: u32, name: &str) -> DispatchWord {
        let word = self.word(base, offset, name);
        DispatchWord { points_to: Some(self.class(self.runtime.heap.class_at(Cell(word.value)))), ..word }
    }

    fn class(&self, class: ClassId) -> DispatchName {
        let (name, loader_id) = (self.runtime.classes.class_name(class), self.runtime.classes[class].loader.raw());
        DispatchName { name, descriptor: None, loader_id, source_file: None, line: None }
    }

    fn method(&self, method: MethodId) -> DispatchName {
        let classes = &self.runtime.classes;
        let (descriptor, loader_id) = classes.method_identity(method);
        let (source_file, line) =
            (classes.method_file(method).source_file().map(str::to_owned), classes.line_at(method, 0));
        DispatchName { name: classes.method_name(method), descriptor: Some(descriptor), loader_id, source_file, line }
    }
}

/// The value of the word by which the look-up leaves the last of these.
fn followed(stops: &[DispatchStop]) -> Option<u32> {
    stops.last()?.words.iter().find(|word| word.is_followed).map(|word| word.value)
}
