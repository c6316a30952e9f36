//! One object, word by word, and the recipe of one that was never allocated.

use super::{HeapView, Held, Referent, TypeName, is_young};
use crate::classfile::FieldType;
use crate::engine::{Found, Recipe};
use crate::events::Activation;
use crate::heap::layout::{self, ELEMENTS_OFFSET, HEADER_SIZE, lock};
use crate::heap::{Ref, Value};
use crate::runtime::{ClassId, VM_WORD};
use serde::Serialize;

/// How many elements of an array are given at once.
pub const ELEMENTS_IN_A_PAGE: u32 = 32;
const MOST_CHARACTERS: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum PartRole {
    Header,
    Field,
    Element,
    Padding,
}

/// Some bytes of an object.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ObjectPart {
    pub offset: u32,
    pub size: u32,
    pub role: PartRole,
    pub name: String,
    pub declared: Option<TypeName>,
    /// The bits in hexadecimal or, in a recipe, where the value is kept.
    pub stored: String,
    pub holds: Held,
}

/// The parts of an object. Of an array's elements, they are those from `first` on that fit a page.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ObjectParts {
    pub parts: Vec<ObjectPart>,
    pub length: Option<u32>,
    pub first: u32,
    pub page: u32,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ObjectContents {
    pub object: Referent,
    pub size: u32,
    /// How many collections have emptied its generation. While this stays the same, the address names this object.
    pub era: u64,
    /// A string's text, and how many characters of it are left out.
    pub text: Option<(String, usize)>,
    pub layout: ObjectParts,
}

#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ObjectRecipe {
    pub class: TypeName,
    pub variable: Option<String>,
    /// The `new` that was removed.
    pub site: Activation,
    pub layout: ObjectParts,
}

fn part(offset: u32, size: u32, role: PartRole, name: &str, text: String) -> ObjectPart {
    ObjectPart {
        offset,
        size,
        role,
        name: name.into(),
        declared: None,
        stored: String::new(),
        holds: Held::Text { text },
    }
}

impl HeapView<'_> {
    /// The object at an address, if there is one. With an `era`, it must also be the object that was there then.
    pub fn object(self, address: u32, era: Option<u64>, first: u32) -> Option<ObjectContents> {
        let (heap, object) = (self.heap, self.identify(address, era)?);
        let (class, size) = (heap.class_of(object), heap.size_of(object));
        let length = heap.is_array(object).then(|| heap.length(object));
        let read =
            &|offset, field_type| (String::new(), self.held(field_type, heap.load(field_type, object.at(offset))));
        let mut layout = self.parts(class, length, first, read);

        let (mut parts, mut end) = (self.header(object), HEADER_SIZE);
        end += parts[2..].iter().map(|part| part.size).sum::<u32>();
        let padding = |from: u32, to: u32| part(from, to - from, PartRole::Padding, "padding", String::new());
        if let Some(length) = length {
            parts.push(padding(end, ELEMENTS_OFFSET));
            parts.append(&mut layout.parts);
            let is_last_page = layout.first + ELEMENTS_IN_A_PAGE >= length;
            end = if is_last_page { ELEMENTS_OFFSET + (length << heap.element_shift(object)) } else { size };
        }
        for field in layout.parts.drain(..) {
            parts.extend((end < field.offset).then(|| padding(end, field.offset)));
            end = field.offset + field.size;
            parts.push(field);
        }
        parts.extend((end < size).then(|| padding(end, size)));
        for part in &mut parts {
            let bytes = heap.bytes(object.at(part.offset), part.size).iter().rev();
            let bits = bytes.fold(0u64, |bits, &byte| bits << 8 | u64::from(byte));
            part.stored = format!("{bits:0digits$x}", digits = 2 * part.size as usize);
        }
        let text = (class == self.runtime.known.string).then(|| self.text(object, MOST_CHARACTERS));
        Some(ObjectContents {
            object: self.referent(object),
            size,
            era: heap.emptyings(is_young(object)),
            text: text.map(|(text, length)| (text, length.saturating_sub(MOST_CHARACTERS))),
            layout: ObjectParts { parts, ..layout },
        })
    }

    pub(super) fn identify(self, address: u32, era: Option<u64>) -> Option<Ref> {
        let is_of_era = |object| era.is_none_or(|era| era == self.heap.emptyings(is_young(object)));
        Some(Ref(address)).filter(|&object| is_of_era(object) && self.is_object(object))
    }

    fn header(self, object: Ref) -> Vec<ObjectPart> {
        let (classes, class) = (&self.runtime.classes, self.heap.class_of(object));
        let word = |offset, name, text| part(offset, 4, PartRole::Header, name, text);
        let mut header = vec![
            word(layout::CLASS_OFFSET, "class word", "the address of its class's record".into()),
            word(layout::LOCK_OFFSET, "lock word", self.describe_lock_word(object)),
        ];
        if self.heap.is_array(object) {
            header.push(word(layout::LENGTH_OFFSET, "length", self.heap.length(object).to_string()));
        } else if classes[class].has_vm_word {
            header.push(part(VM_WORD, 8, PartRole::Header, "VM word", "the VM's own, hidden from Java".into()));
        }
        header
    }

    fn describe_lock_word(self, object: Ref) -> String {
        let word: u32 = self.heap.field(object, layout::LOCK_OFFSET);
        let owner = self.runtime.monitors.owner(self.heap, object).map(|owner| self.runtime.thread_name(owner));
        match (word & lock::TAG_MASK, owner) {
            (lock::THIN, Some(owner)) => match (word & lock::DEPTH_MASK) / lock::DEPTH_ONE {
                0 => format!("thin lock, held by \"{owner}\""),
                more => format!("thin lock, held {} times by \"{owner}\"", more + 1),
            },
            (lock::INFLATED, Some(owner)) => format!("inflated lock, held by \"{owner}\""),
            (lock::INFLATED, None) => "inflated lock, with no owner".into(),
            _ if word == 0 => "unlocked, no identity hash yet".into(),
            _ => format!("unlocked, identity hash {}", word >> lock::PAYLOAD_SHIFT),
        }
    }

    /// The fields in the order of their offsets, or a page of elements. `read` says where each is and what it holds.
    fn parts(
        self,
        class: ClassId,
        length: Option<u32>,
        first: u32,
        read: &dyn Fn(u32, FieldType) -> (String, Held),
    ) -> ObjectParts {
        let (classes, mut parts) = (&self.runtime.classes, Vec::<ObjectPart>::new());
        let mut add = |offset, field_type: FieldType, role, name, declared| {
            let ((stored, holds), size) = (read(offset, field_type), field_type.size());
            let index = parts.partition_point(|part| part.offset < offset);
            parts.insert(index, ObjectPart { offset, size, role, name, declared: Some(declared), stored, holds });
        };
        let first = first.min(length.unwrap_or(0).saturating_sub(1));
        if let (Some(length), Some(component)) = (length, classes[class].component()) {
            let field_type = classes[component].field_type().unwrap_or(FieldType::Reference);
            for index in first..length.min(first + ELEMENTS_IN_A_PAGE) {
                let offset = ELEMENTS_OFFSET + index * field_type.size();
                add(offset, field_type, PartRole::Element, format!("[{index}]"), self.type_name(component));
            }
        }
        for id in classes.superclasses(class).flat_map(|class| classes[class].fields()) {
            let (field, info) = (classes.field(id), classes.field_info(id));
            if !field.flags.is_static() {
                let (name, declared) = (self.field_name(class, field.offset), TypeName::declared(&info.descriptor));
                add(field.offset, field.field_type, PartRole::Field, name, declared);
            }
        }
        ObjectParts { parts, length, first, page: ELEMENTS_IN_A_PAGE }
    }

    /// The name of the field or the element at an offset. A field that a subclass hides is `super.name`.
    pub(super) fn field_name(self, class: ClassId, offset: u32) -> String {
        let classes = &self.runtime.classes;
        if classes[class].is_array() {
            return format!("[{}]", offset.saturating_sub(ELEMENTS_OFFSET) / FieldType::Reference.size());
        }
        let fields = classes.superclasses(class).flat_map(|class| classes[class].fields());
        let fields = fields.filter(|&field| !classes.field(field).flags.is_static());
        let Some(found) = fields.clone().find(|&field| classes.field(field).offset == offset) else {
            return format!("+{offset}");
        };
        let name = &classes.field_info(found).name;
        let hiding =
            fields.take_while(|&field| field != found).filter(|&field| classes.field_info(field).name == *name);
        format!("{}{name}", "super.".repeat(hiding.count()))
    }

    /// The recipe of a removed object: one of the frame at a depth in a thread, or else one of the deoptimisation that
    /// this view is of.
    pub fn recipe(self, frame: Option<(u64, u32)>, index: usize, first: u32) -> Option<ObjectRecipe> {
        let recipes = match frame {
            Some((id, depth)) => {
                let thread = self.runtime.threads.live().find(|&thread| self.runtime.java_thread_id(thread) == id)?;
                self.stacks().frame_map(thread, depth)?.removed
            }
            None => self.engine.materialised().to_vec(),
        };
        let Recipe { class, length, variable, site, ingredients } = recipes.get(index)?;
        let read = &|offset, field_type| match ingredients.iter().find(|it| it.offset == offset) {
            None => ("never written".into(), self.held(field_type, Value::NULL)),
            Some(it) => match it.found {
                Found::Removed(index) => ("removed too".into(), self.removed(index, &recipes[index])),
                _ => (it.place.clone().unwrap_or_else(|| "a constant".into()), self.held(field_type, it.value)),
            },
        };
        Some(ObjectRecipe {
            class: self.type_name(*class),
            variable: variable.clone(),
            site: site.describe(self.runtime),
            layout: self.parts(*class, *length, first, read),
        })
    }

    pub(super) fn removed(self, index: usize, recipe: &Recipe) -> Held {
        Held::Removed { index: index as u32, class: self.type_name(recipe.class) }
    }
}
