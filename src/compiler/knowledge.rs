//! What the compiler may believe: the runtime, read only, and the conclusions that are safe to draw from it.

use super::Options;
use super::ir::{Access, Area, Facts, MemoryLocation};
use crate::classfile::{Bci, FieldType, Flow, descriptor};
use crate::events::TrapReason;
use crate::heap::{Cell, Ref};
use crate::runtime::{ClassId, FieldId, MethodId, Runtime};
use std::ops::Deref;

/// The runtime as one compilation sees it.
#[derive(Clone, Copy)]
pub struct Knowledge<'a> {
    pub runtime: &'a Runtime,
    pub options: &'a Options,
}

impl Deref for Knowledge<'_> {
    type Target = Runtime;

    fn deref(&self) -> &Runtime {
        self.runtime
    }
}

/// Whether the value that a field has now can be built into code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Constancy {
    Variable,
    /// Not even reflection can change it.
    Final,
    /// It changes once, from zero.
    Stable,
    /// The runtime says so when it changes.
    CallSiteTarget,
}

/// Classes of the library whose final fields nobody changes, as in HotSpot. All of `java.lang.invoke` is trusted too.
const TRUSTED_HOLDERS: [&str; 9] =
    ["String", "Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"];

impl Knowledge<'_> {
    /// Whether a speculation of this sort has failed here, or would have, or has failed too often elsewhere in the method.
    pub fn has_trapped(self, method: MethodId, bci: Bci, reason: TrapReason) -> bool {
        match self.profiles.traps_in(method, reason) {
            _ if self.profiles.has_failed_early(method, bci, reason) => true,
            0 => false,
            traps => traps >= self.options.per_method_trap_limit || self.profiles.traps_at(method, bci, reason) > 0,
        }
    }

    /// Whether a method has run often enough for its profile to be speculated on: a fifth of what would have it compiled,
    /// which is HotSpot's `ProfileMaturityPercentage`.
    pub fn is_mature(self, method: MethodId, flow: &Flow) -> bool {
        let (options, calls) = (self.options, u64::from(self.classes.invocations(&self.heap, method)));
        let reaches = |count: u64, threshold: u32| 5 * count >= u64::from(threshold);
        options.eager || reaches(calls, options.compile_threshold) || {
            // Back edges have no counters, but a branch runs more often than its method only because of them.
            let branches = flow.all_instructions().iter().filter(|it| it.op.conditional_target().is_some());
            let counts = branches.map(|it| self.profiles.branch(&self.heap, method, it.bci));
            let turns =
                counts.map(|it| u64::from(it.taken) + u64::from(it.not_taken)).max().unwrap_or(0).saturating_sub(calls);
            reaches(turns, options.osr_threshold)
                || reaches(calls, options.least_calls) && reaches(calls + turns, options.mixed_threshold)
        }
    }

    pub fn bytecode_size(self, method: MethodId) -> u32 {
        self.classes.code(method).map_or(0, |code| code.bytes.len() as u32)
    }

    pub fn has_handlers(self, method: MethodId) -> bool {
        self.classes.has_handlers(method)
    }

    pub fn source_file(self, method: MethodId) -> Option<String> {
        self.classes.file(self.classes.method(method).class).source_file().map(str::to_owned)
    }

    /// The address of a class's record, as compiled code holds it.
    pub fn record(self, class: ClassId) -> i32 {
        self.classes[class].record.0 as i32
    }

    pub fn class_of_record(self, record: i32) -> Option<ClassId> {
        (record != 0).then(|| self.heap.class_at(Cell(record as u32)))
    }

    pub fn record_word(self, record: i32, offset: u32) -> Option<i32> {
        (record != 0).then(|| self.heap.get(Cell(record as u32).at(offset)))
    }

    pub fn array_length(self, object: Ref) -> Option<i32> {
        self.heap.is_array(object).then(|| self.heap.length(object) as i32)
    }

    /// Whether the class can never have a subtype.
    pub fn is_leaf(self, class: ClassId) -> bool {
        let element = &self.classes[self.classes.element_class(class)];
        element.is_primitive() || element.flags.is_final()
    }

    fn involves_interface(self, class: ClassId) -> bool {
        self.classes[self.classes.element_class(class)].is_interface()
    }

    /// A class that is a subtype of no other.
    pub fn unrelated_class(self) -> ClassId {
        self.classes.primitive(None)
    }

    /// Whether the collector and the VM care about nothing but an instance's declared fields.
    pub fn is_plain_object(self, class: ClassId) -> bool {
        let is_finalizable = self.heap.is_finalizable(self.classes[class].record);
        !self.classes[class].has_vm_word && !is_finalizable && !self.is_subtype(class, self.known.reference)
    }

    pub fn is_instantiable(self, class: ClassId) -> bool {
        let record = &self.classes[class];
        record.file().is_some() && record.is_concrete() && record.is_initialized() && !record.has_vm_word
    }

    /// What follows from a declared type. The verifier does not check interfaces, so nothing follows from those.
    pub fn declared(self, class: Option<ClassId>) -> Facts {
        match class.filter(|&class| !self.involves_interface(class)) {
            Some(class) if self.classes[class].is_primitive() => {
                Facts { boolean: self.classes[class].field_type() == Some(FieldType::Boolean), ..Facts::default() }
            }
            Some(class) => Facts { class: Some(class), exact: self.is_leaf(class), ..Facts::default() },
            None => Facts::default(),
        }
    }

    fn described(self, user: ClassId, descriptor: &str) -> Facts {
        match descriptor {
            "Ljava/lang/Object;" => Facts::default(),
            _ => self.declared(self.loaders.find_for_descriptor(&self.classes, self.classes[user].loader, descriptor)),
        }
    }

    /// The receiver's first. A caller need not narrow what it passes, so nothing is known of a boolean.
    pub fn argument_facts(self, method: MethodId) -> Vec<Facts> {
        let (class, info) = (self.classes.method(method).class, self.runtime.classes.method_info(method));
        let receiver = (!info.flags.is_static()).then(|| Facts { non_null: true, ..self.declared(Some(class)) });
        let others = descriptor::parameters(&info.descriptor).map(|text| self.described(class, text));
        receiver.into_iter().chain(others.map(|facts| Facts { boolean: false, ..facts })).collect()
    }

    pub fn result_facts(self, method: MethodId) -> Facts {
        self.described(
            self.classes.method(method).class,
            descriptor::result(&self.classes.method_info(method).descriptor),
        )
    }

    pub fn place_of(self, id: FieldId) -> MemoryLocation {
        let field = self.classes.field(id);
        let area = if field.flags.is_static() { Area::Static } else { Area::Field };
        MemoryLocation { area, access: Access::of(field.field_type), offset: field.offset, field: Some(id) }
    }

    pub fn field_facts(self, id: FieldId) -> Facts {
        let field = *self.classes.field(id);
        // The collector clears references at any safepoint, and a loop may be waiting for it to.
        let volatile = field.flags.is_volatile() || field.class == self.known.reference;
        Facts { volatile, ..self.described(field.class, &self.classes.field_info(id).descriptor) }
    }

    /// What is true of an object that may be either of two.
    pub fn either(self, a: Facts, b: Facts) -> Facts {
        let common = |(a, b)| self.classes.superclasses(a).find(|&class| self.is_subtype(b, class));
        Facts {
            non_null: a.non_null && b.non_null,
            class: a.class.zip(b.class).and_then(common).filter(|&class| class != self.known.object),
            exact: a.exact && b.exact && a.class == b.class,
            ..Facts::default()
        }
    }

    /// What is true of an object that has also been found to be an instance of `class`.
    pub fn both(self, facts: Facts, class: ClassId) -> Facts {
        match facts.class {
            Some(bound) if facts.exact || !self.is_subtype(class, bound) && self.involves_interface(class) => facts,
            Some(bound) if self.is_subtype(bound, class) => facts,
            _ => Facts { class: Some(class), exact: self.is_leaf(class), ..facts },
        }
    }

    /// Whether an object with these facts is certainly an instance of the class, or certainly not.
    pub fn is_instance_by(self, facts: Facts, class: ClassId) -> Option<bool> {
        let bound = facts.class.unwrap_or(self.known.object);
        if self.is_subtype(bound, class) {
            return Some(true);
        }
        let may_meet =
            self.is_subtype(class, bound) || self.involves_interface(class) || self.involves_interface(bound);
        (facts.exact || !may_meet).then_some(false)
    }

    pub fn constancy(self, id: FieldId) -> Constancy {
        let (field, holder) = (*self.classes.field(id), &self.classes[self.classes.field(id).class]);
        if field.stable {
            return Constancy::Stable;
        } else if !field.flags.is_final() {
            return Constancy::Variable;
        }
        match holder.name.strip_prefix("java/lang/").filter(|_| holder.is_jdk()) {
            // `System.setOut` and its like write to final fields.
            Some("System") if matches!(&*self.classes.field_info(id).name, "in" | "out" | "err") => Constancy::Variable,
            Some("invoke/CallSite") if &*self.classes.field_info(id).name == "target" => Constancy::CallSiteTarget,
            Some(name) if name.starts_with("invoke/") || TRUSTED_HOLDERS.contains(&name) => Constancy::Final,
            _ if self.classes.is_trusted_final(id) || self.options.trust_final_fields => Constancy::Final,
            _ => Constancy::Variable,
        }
    }

    /// How many dimensions a field's type has.
    pub fn dimensions(self, field: FieldId) -> u8 {
        self.classes.field_info(field).descriptor.bytes().take_while(|&byte| byte == b'[').count() as u8
    }

    /// The instance field of this type that `Unsafe` reaches at an offset.
    pub fn field_at(self, class: ClassId, offset: i64, stored: FieldType) -> Option<FieldId> {
        self.classes.superclasses(class).flat_map(|class| self.classes[class].fields()).find(|&id| {
            let field = *self.classes.field(id);
            !field.flags.is_static() && field.field_type == stored && i64::from(field.offset) == offset
        })
    }
}
