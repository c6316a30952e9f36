//! Looking into the heap of a VM that has stopped: objects, roots, paths, and the work of a collection.
//!
//! Objects move, so an address is good only at its moment, and every answer is of one [`HeapView`]. A run records no
//! more of a collection than its event. For the rest, a copy is run to that collection, which then keeps a record.

mod collection;
mod objects;
mod paths;
mod roots;

pub use collection::*;
pub use objects::*;
pub use paths::*;
pub use roots::*;

use super::ThreadName;
use super::core::Core;
use crate::classfile::{FieldType, descriptor};
use crate::engine::{Engine, Stacks, show_field};
use crate::heap::layout::OLD_START;
use crate::heap::{Heap, Ref, Value};
use crate::runtime::{ClassId, Runtime, ThreadId};
use serde::Serialize;

/// How much of a string is shown beside a reference to it.
const BRIEF_CHARACTERS: usize = 40;

/// The heap at one moment.
#[derive(Clone, Copy)]
pub struct HeapView<'a> {
    runtime: &'a Runtime,
    heap: &'a Heap,
    engine: &'a Engine,
}

/// A type, as source code has it: `element` with so many pairs of brackets.
#[derive(Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TypeName {
    pub element: String,
    pub dimensions: u32,
    /// A field's declared type has none, since it need never have been loaded.
    pub loader_id: Option<u32>,
    /// Whether the element is known to be a class of the program's.
    pub own: bool,
}

/// The object at the other end of a reference.
#[derive(Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Referent {
    pub address: u32,
    pub young: bool,
    pub class: TypeName,
    /// An array's length, a box's value, the start of a string, or the class of a mirror.
    pub brief: Option<String>,
    /// Just after a collection that copied it: where it was before.
    pub was: Option<u32>,
}

/// What a word, a field or an element holds.
#[derive(Clone, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "is", rename_all = "kebab-case")]
pub enum Held {
    Text {
        text: String,
    },
    Object {
        object: Referent,
    },
    /// This one of the objects that a frame's safepoint has a recipe for.
    Removed {
        index: u32,
        class: TypeName,
    },
}

impl TypeName {
    fn declared(type_descriptor: &str) -> TypeName {
        let element = type_descriptor.trim_start_matches('[');
        let dimensions = (type_descriptor.len() - element.len()) as u32;
        TypeName { element: descriptor::source_name(element), dimensions, loader_id: None, own: false }
    }
}

fn is_young(object: Ref) -> bool {
    object.0 < OLD_START
}

impl<'a> HeapView<'a> {
    pub(super) fn of(Core { runtime, engine }: &'a Core) -> Self {
        HeapView { runtime, heap: &runtime.heap, engine }
    }

    fn stacks(self) -> Stacks<'a> {
        self.engine.stacks(self.runtime)
    }

    fn thread_name(self, thread: ThreadId) -> ThreadName {
        ThreadName { thread: self.runtime.thread_name(thread), thread_id: self.runtime.java_thread_id(thread) }
    }

    fn type_name(self, class: ClassId) -> TypeName {
        let (classes, element) = (&self.runtime.classes, self.runtime.classes.element_class(class));
        TypeName {
            element: classes.class_name(element),
            dimensions: classes[class].name.bytes().take_while(|&byte| byte == b'[').count() as u32,
            loader_id: Some(classes[element].loader.raw()),
            own: self.is_own(class),
        }
    }

    fn is_own(self, class: ClassId) -> bool {
        let element = &self.runtime.classes[self.runtime.classes.element_class(class)];
        !element.is_jdk() && !element.is_primitive()
    }

    /// Whether an object starts at this address. It takes a walk of the heap.
    fn is_object(self, object: Ref) -> bool {
        self.heap.is_allocated(object) && self.heap.objects().any(|each| each == object)
    }

    /// A quick test for a word of a stack, which one of the historical bugs may have overwritten.
    fn looks_like_object(self, object: Ref) -> bool {
        self.heap.is_allocated(object) && {
            let record = self.heap.record_of(object);
            let class = self.heap.is_in_records(record).then(|| self.runtime.classes.get(self.heap.class_at(record)));
            class.flatten().is_some_and(|class| class.record == record)
        }
    }

    /// So many characters of a string, and how many it has.
    fn text(self, string: Ref, most: usize) -> (String, usize) {
        // A coder is the log2 of the bytes that a character takes.
        let (bytes, coder) = self.runtime.encoded(string);
        let units = bytes.chunks_exact(if coder == 0 { 1 } else { 2 });
        let length = units.len();
        let units = units.take(most).map(|unit| u16::from_le_bytes([unit[0], unit.get(1).copied().unwrap_or(0)]));
        (String::from_utf16_lossy(&units.collect::<Vec<_>>()), length)
    }

    fn brief(self, object: Ref) -> Option<String> {
        let (runtime, class) = (self.runtime, self.heap.class_of(object));
        if self.heap.is_array(object) {
            Some(format!("length {}", self.heap.length(object)))
        } else if class == runtime.known.string {
            let (text, length) = self.text(object, BRIEF_CHARACTERS);
            let quoted = serde_json::to_string(&text).ok()?;
            Some(if length > BRIEF_CHARACTERS { quoted + "…" } else { quoted })
        } else if class == runtime.known.class {
            Some(runtime.lock_name(object))
        } else {
            runtime.unboxed(object).map(|(field_type, value)| show_field(runtime, field_type, value))
        }
    }

    fn origin(self, object: Ref) -> Option<Ref> {
        self.heap.moves()?.origin(object)
    }

    fn referent(self, object: Ref) -> Referent {
        Referent {
            address: object.0,
            young: is_young(object),
            class: self.type_name(self.heap.class_of(object)),
            brief: self.brief(object),
            was: self.origin(object).map(|was| was.0),
        }
    }

    fn held(self, field_type: FieldType, value: Value) -> Held {
        match (field_type, value.reference().non_null()) {
            (FieldType::Reference, Some(object)) if self.looks_like_object(object) => {
                Held::Object { object: self.referent(object) }
            }
            (FieldType::Reference, Some(Ref(bits))) => Held::Text { text: format!("{bits:x}, which is no object") },
            _ => Held::Text { text: show_field(self.runtime, field_type, value) },
        }
    }
}
