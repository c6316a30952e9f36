//! The table of classes, methods and fields, and every change that can be made to a class once it is defined.

use super::class::{field_key, method_key};
use super::pragmas::Decoder;
use crate::classfile::{AccessFlags, ClassFile, Code, CpIndex, FieldInfo, FieldType, MethodInfo, Name};
use crate::heap::layout::{class_record, method_record};
use crate::heap::{Cell, Heap, HeapFull, Ref};
use crate::runtime::{Class, ClassId, ClassKind, ClassState, Field, FieldId, Member, Method, MethodId, PragmaMatching};
use crate::runtime::{Pragmas, Resolved, SharedFile, ThreadId};
use index_vec::IndexVec;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::ops::Index;

/// Classes are never unloaded, so this is what keeps a program that defines them without end from filling the host.
const MAX_CLASS_BYTES: usize = 512 << 20;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Classes {
    classes: IndexVec<ClassId, Class>,
    methods: IndexVec<MethodId, Method>,
    fields: IndexVec<FieldId, Field>,
    /// In the order of [`FieldType::PRIMITIVES`], and then `void`.
    primitives: Vec<ClassId>,
    /// The constants for which a loader has been asked in vain, and is not asked again.
    unresolvable: FxHashSet<(ClassId, CpIndex)>,
    /// An estimate of the host's memory that the classes take.
    bytes: usize,
    pragma_matching: PragmaMatching,
}

impl Index<ClassId> for Classes {
    type Output = Class;

    #[inline(always)]
    fn index(&self, class: ClassId) -> &Class {
        &self.classes[class]
    }
}

impl Classes {
    #[inline(always)]
    pub fn method(&self, method: MethodId) -> &Method {
        &self.methods[method]
    }

    #[inline(always)]
    pub fn field(&self, field: FieldId) -> &Field {
        &self.fields[field]
    }

    pub fn get(&self, class: ClassId) -> Option<&Class> {
        self.classes.get(class)
    }

    /// Classes are numbered in the order of their definition, so this is also the number of the next one.
    pub fn len(&self) -> usize {
        self.classes.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = ClassId> + use<> {
        (0..self.len()).map(ClassId::new)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Class> {
        self.classes.iter()
    }

    pub fn all_methods(&self) -> impl Iterator<Item = &Method> {
        self.methods.iter()
    }

    /// The file of a class that is no array or primitive.
    #[inline]
    pub fn file(&self, class: ClassId) -> &SharedFile {
        self[class].file().expect("a class with members or code has a file")
    }

    /// The file that declares a method.
    #[inline]
    pub fn method_file(&self, method: MethodId) -> &SharedFile {
        self.file(self.method(method).class)
    }

    /// A method's name, descriptor, signature and attributes.
    #[inline]
    pub fn method_info(&self, method: MethodId) -> &MethodInfo {
        let Method { class, index, .. } = *self.method(method);
        &self.file(class).methods[usize::from(index)]
    }

    pub fn field_info(&self, field: FieldId) -> &FieldInfo {
        let Field { class, index, .. } = *self.field(field);
        &self.file(class).fields[usize::from(index)]
    }

    /// `None` for an abstract or native method.
    pub fn code(&self, method: MethodId) -> Option<&Code> {
        self.method_info(method).code.as_ref().filter(|_| !self.method(method).flags.is_abstract())
    }

    pub fn has_handlers(&self, method: MethodId) -> bool {
        self.code(method).is_some_and(|code| !code.handlers.is_empty())
    }

    /// The class that declares a method.
    #[inline]
    pub fn holder(&self, method: MethodId) -> &Class {
        &self[self.method(method).class]
    }

    /// The class that declares a member, and the member's flags.
    pub fn declaration(&self, member: Member) -> (ClassId, AccessFlags) {
        match member {
            Member::Field(field) => (self.field(field).class, self.field(field).flags),
            Member::Method(method) => (self.method(method).class, self.method(method).flags),
        }
    }

    pub(in crate::runtime) fn member_descriptor(&self, member: Member) -> &Name {
        match member {
            Member::Field(field) => &self.field_info(field).descriptor,
            Member::Method(method) => &self.method_info(method).descriptor,
        }
    }

    /// `None` is `void`.
    pub fn primitive(&self, field_type: Option<FieldType>) -> ClassId {
        self.primitives[field_type.map_or(FieldType::PRIMITIVES.len(), |field_type| field_type as usize)]
    }

    /// The class of arrays of a primitive type.
    pub fn primitive_array(&self, element: FieldType) -> ClassId {
        self[self.primitive(Some(element))].array.expect("a runtime starts with the primitive arrays")
    }

    /// How often the interpreter has entered a method.
    pub fn invocations(&self, heap: &Heap, method: MethodId) -> u32 {
        heap.get(self.method(method).record.at(method_record::INVOCATIONS))
    }

    /// What an entry of a class's constant pool has been resolved to.
    pub(in crate::runtime) fn remembered(&self, class: ClassId, index: CpIndex) -> Option<Resolved> {
        self[class].resolved.get(&index).copied()
    }

    pub(in crate::runtime) fn remember(&mut self, class: ClassId, index: CpIndex, resolved: Resolved) {
        self.classes[class].resolved.insert(index, resolved);
    }

    pub(in crate::runtime) fn is_unresolvable(&self, class: ClassId, index: CpIndex) -> bool {
        self.unresolvable.contains(&(class, index))
    }

    pub(in crate::runtime) fn mark_unresolvable(&mut self, class: ClassId, index: CpIndex) {
        self.unresolvable.insert((class, index));
    }

    pub(in crate::runtime) fn set_nest_host(&mut self, class: ClassId, host: ClassId) {
        self.classes[class].nest_host = Some(host);
    }

    pub(in crate::runtime) fn count_verified_method(&mut self, class: ClassId) {
        self.classes[class].verified_methods += 1;
    }

    /// The last state is also written in the class's record, where compiled code tests for it.
    pub(in crate::runtime) fn set_state(&mut self, heap: &mut Heap, class: ClassId, state: ClassState) {
        self.classes[class].state = state;
        if state == ClassState::Initialized {
            heap.set(self[class].record.at(class_record::INITIALIZED), 1u32);
        }
    }

    /// The thread that is initialising a class, if one is.
    pub fn initializing_thread(&self, class: ClassId) -> Option<ThreadId> {
        match self[class].state {
            ClassState::Claimed { thread, .. } | ClassState::Initializing(thread) => Some(thread),
            _ => None,
        }
    }

    /// Notes that a method's violations of `@Uninterruptible` have been reported.
    pub(in crate::runtime) fn mark_checked(&mut self, method: MethodId) {
        self.methods[method].pragmas |= Pragmas::CHECKED;
    }

    /// The opcode at a bci, or that of `nop` if the method has no bytecode there.
    pub fn opcode_at(&self, method: MethodId, bci: u32) -> u8 {
        self.code(method).and_then(|code| code.bytes.get(bci as usize).copied()).unwrap_or(0)
    }

    pub fn set_compiled_size(&mut self, method: MethodId, size: u32) {
        self.methods[method].compiled_size = size;
    }

    /// For the classes that are defined from now on.
    pub fn set_pragma_matching(&mut self, matching: PragmaMatching) {
        self.pragma_matching = matching;
    }

    pub(in crate::runtime) fn is_full(&self) -> bool {
        self.bytes > MAX_CLASS_BYTES
    }

    /// Adds a class that has no members yet. It must be committed or abandoned before another begins.
    pub(in crate::runtime) fn begin(&mut self, class: Class) -> ClassId {
        let (methods, fields) = (self.methods.len() as u32, self.fields.len() as u32);
        self.classes.push(Class { methods: methods..methods, fields: fields..fields, ..class })
    }

    /// Lets the class that was begun be found from the classes that it is made of.
    pub(in crate::runtime) fn commit(&mut self, id: ClassId) {
        match self[id].kind {
            ClassKind::Primitive(_) => self.primitives.push(id),
            ClassKind::Array(component) => self.classes[component].array = Some(id),
            ClassKind::Instance => {
                self.bytes += 3000 + 4 * self.file(id).bytes.len();
                for supertype in self[id].supertypes().collect::<Vec<_>>() {
                    self.classes[supertype].subtypes.push(id);
                }
            }
        }
    }

    /// Removes the class that was begun, with its members. Nothing can reach what is left of it in the heap.
    pub(in crate::runtime) fn abandon(&mut self) {
        if let Some(class) = self.classes.pop() {
            self.methods.truncate(class.methods.start as usize);
            self.fields.truncate(class.fields.start as usize);
        }
    }

    /// Gives the class that was begun the members of its file, with its fields at these offsets.
    pub(super) fn add_members(
        &mut self,
        heap: &mut Heap,
        class: ClassId,
        file: &ClassFile,
        offsets: Vec<u32>,
    ) -> Result<(), HeapFull> {
        let Class { loader, trusted, hidden, .. } = self[class];
        let decoder = Decoder::new(file, loader, trusted, hidden, self.pragma_matching);
        for ((index, info), offset) in (0..).zip(&file.fields).zip(offsets) {
            let (flags, field_type, key) = (info.flags, info.field_type, field_key(&info.name));
            self.fields.push(Field { class, index, flags, field_type, offset, stable: decoder.is_stable(info), key });
        }
        for (index, info) in (0..).zip(&file.methods) {
            let method = Method {
                class,
                index,
                flags: info.flags,
                record: Cell(0),
                table_index: None,
                argument_slots: info.argument_slots(),
                compiled_size: 0,
                pragmas: decoder.of_method(info),
                key: method_key(&info.name, &info.descriptor),
            };
            self.add_method(heap, method)?;
        }
        self.classes[class].methods.end = self.methods.len() as u32;
        self.classes[class].fields.end = self.fields.len() as u32;
        Ok(())
    }

    /// Adds a method, with a record of its own.
    pub(super) fn add_method(&mut self, heap: &mut Heap, method: Method) -> Result<MethodId, HeapFull> {
        let record = heap.allocate_fixed(method_record::SIZE)?;
        let id = self.methods.push(Method { record, ..method });
        heap.set(record.at(method_record::ID), id.raw());
        Ok(id)
    }

    /// For laying out the class that was begun,
    pub(super) fn class_mut(&mut self, class: ClassId) -> &mut Class {
        &mut self.classes[class]
    }

    /// and for numbering its methods.
    pub(super) fn method_mut(&mut self, method: MethodId) -> &mut Method {
        &mut self.methods[method]
    }
}

// The heap knows classes and methods only as records, each of which holds its number in the table.
impl Heap {
    #[inline(always)]
    pub fn class_of(&self, object: Ref) -> ClassId {
        self.class_at(self.record_of(object))
    }

    /// The class of a class record.
    #[inline(always)]
    pub fn class_at(&self, record: Cell) -> ClassId {
        ClassId::from_raw_unchecked(self.get(record.at(class_record::ID)))
    }

    /// The method of a method record.
    #[inline(always)]
    pub fn method_at(&self, record: Cell) -> MethodId {
        MethodId::from_raw_unchecked(self.get(record.at(method_record::ID)))
    }
}
