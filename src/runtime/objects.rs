//! Making objects and arrays, reading and writing their fields, and the mirrors by which Java sees classes.

use super::{Attempt, ClassId, FieldId, Interrupt, Runtime, VM_WORD};
use crate::classfile::{AccessFlags, FieldType};
use crate::heap::{HeapFull, Ref, Value};

/// Marks an `Unsafe` offset as the address of a static field. It is larger than any offset in an object.
pub const STATIC_OFFSET: i64 = 1 << 40;

impl Runtime {
    /// An object with every field zero. The caller has seen to the class's initialisation.
    #[inline]
    pub fn new_object(&mut self, class: ClassId) -> Attempt<Ref> {
        Ok(self.heap.new_instance(self.classes[class].record)?)
    }

    /// What `new` checks before it initialises a class.
    pub fn check_instantiable(&self, class: ClassId) -> Attempt<()> {
        if self.classes[class].flags.intersects(AccessFlags::ABSTRACT | AccessFlags::INTERFACE) {
            return Err(Interrupt::throw("java/lang/InstantiationError", self.class_name(class)));
        }
        Ok(())
    }

    #[inline]
    pub fn new_array(&mut self, array_class: ClassId, length: i32) -> Attempt<Ref> {
        match length {
            ..0 => Err(Interrupt::negative_array_size(length)),
            0x7fff_fffe.. => {
                Err(Interrupt::throw("java/lang/OutOfMemoryError", "Requested array size exceeds VM limit"))
            }
            _ => Ok(self.heap.new_array(self.classes[array_class].record, length as u32)?),
        }
    }

    /// `multianewarray`. The class has at least as many dimensions as there are lengths, and there is a length.
    pub fn new_multi_array(&mut self, array_class: ClassId, lengths: &[i32]) -> Attempt<Ref> {
        if let Some(&negative) = lengths.iter().find(|&&length| length < 0) {
            return Err(Interrupt::negative_array_size(negative));
        }
        let array = self.new_array(array_class, lengths[0])?;
        if let (Some(component), inner @ [_, ..]) = (self.classes[array_class].component(), &lengths[1..]) {
            for index in 0..lengths[0] as u32 {
                let element = self.new_multi_array(component, inner)?;
                self.heap.set_element_ref(array, index, element);
            }
        }
        Ok(array)
    }

    /// Reads a field or element at an address, widened as an operand is.
    #[inline]
    pub fn load(&self, field_type: FieldType, address: u32) -> Value {
        match field_type {
            FieldType::Boolean => i32::from(self.heap.get::<u8>(address)).into(),
            FieldType::Byte => i32::from(self.heap.get::<i8>(address)).into(),
            FieldType::Char => i32::from(self.heap.get::<u16>(address)).into(),
            FieldType::Short => i32::from(self.heap.get::<i16>(address)).into(),
            FieldType::Int => self.heap.get::<i32>(address).into(),
            FieldType::Float | FieldType::Reference => Value(self.heap.get::<u32>(address).into()),
            FieldType::Long | FieldType::Double => Value(self.heap.get(address)),
        }
    }

    /// Writes a field or element at an address, with the write barrier.
    #[inline]
    pub fn store(&mut self, field_type: FieldType, address: u32, value: Value) {
        match field_type {
            FieldType::Boolean => self.heap.set(address, value.0 as u8 & 1),
            FieldType::Byte => self.heap.set(address, value.0 as u8),
            FieldType::Char | FieldType::Short => self.heap.set(address, value.0 as u16),
            FieldType::Int | FieldType::Float => self.heap.set(address, value.0 as u32),
            FieldType::Long | FieldType::Double => self.heap.set(address, value.0),
            FieldType::Reference => self.heap.set_ref(address, value.reference()),
        }
    }

    /// The offset by which `Unsafe` knows a field. For a static field the base is the mirror of its class.
    pub fn unsafe_offset(&self, field: FieldId) -> i64 {
        let field = &self.fields[field];
        i64::from(field.offset) + if field.flags.is_static() { STATIC_OFFSET } else { 0 }
    }

    /// The `java.lang.Class` of a class.
    #[inline]
    pub fn mirror(&self, class: ClassId) -> Ref {
        self.heap.root(self.classes[class].mirror)
    }

    /// The class of a `java.lang.Class` that is not null.
    #[inline]
    pub fn class_of_mirror(&self, mirror: Ref) -> ClassId {
        ClassId::from_raw(self.heap.field(mirror, VM_WORD))
    }

    /// What `Class.getModifiers` answers.
    fn modifiers(&self, class: ClassId) -> AccessFlags {
        let element = &self.classes[self.element_class(class)];
        let modifiers = element.file().map_or(element.flags, |file| file.modifiers());
        if !self.classes[class].is_array() {
            return modifiers;
        }
        let access = AccessFlags::PUBLIC | AccessFlags::PRIVATE | AccessFlags::PROTECTED;
        modifiers & access | AccessFlags::ABSTRACT | AccessFlags::FINAL
    }

    /// No constructor runs for a mirror: the VM fills it in.
    pub(super) fn make_mirror(&mut self, id: ClassId) -> Result<Ref, HeapFull> {
        let mirror = self.heap.new_instance(self.classes[self.known.class].record)?;
        let class = &self.classes[id];
        let references = [
            (self.known.class_loader, self.loader_object(class.loader)),
            (self.known.class_module, self.module_object(class.module)),
            (self.known.class_component, class.component().map_or(Ref::NULL, |component| self.mirror(component))),
        ];
        self.heap.set_root(class.mirror, mirror);
        self.heap.set_field(mirror, VM_WORD, id.raw());
        self.heap.set_field(mirror, self.known.class_primitive, u8::from(class.is_primitive()));
        self.heap.set_field(mirror, self.known.class_modifiers, self.modifiers(id).bits());
        for (offset, object) in references {
            self.heap.set_field_ref(mirror, offset, object);
        }
        Ok(mirror)
    }
}
