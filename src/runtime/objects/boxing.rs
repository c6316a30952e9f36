//! Boxes and widening, for arguments that reach the VM as objects: those of reflection and of bootstrap methods.

use crate::classfile::FieldType;
use crate::heap::{Ref, Value};
use crate::runtime::{ClassId, Runtime};

/// In the order of [`FieldType::PRIMITIVES`].
pub const BOXES: [&str; 8] = [
    "java/lang/Boolean",
    "java/lang/Byte",
    "java/lang/Character",
    "java/lang/Short",
    "java/lang/Integer",
    "java/lang/Long",
    "java/lang/Float",
    "java/lang/Double",
];

/// A value as one of the same or a wider primitive type (JLS 5.1.2), if `to` is such a type.
pub fn widen(value: Value, from: FieldType, to: FieldType) -> Option<Value> {
    use FieldType::*;
    Some(match (from, to) {
        _ if from == to => value,
        (Byte, Short) | (Byte | Short | Char, Int) => value,
        (Byte | Short | Char | Int, Long) => i64::from(value.int()).into(),
        (Byte | Short | Char | Int, Float) => (value.int() as f32).into(),
        (Byte | Short | Char | Int, Double) => f64::from(value.int()).into(),
        (Long, Float) => (value.long() as f32).into(),
        (Long, Double) => (value.long() as f64).into(),
        (Float, Double) => f64::from(value.float()).into(),
        _ => return None,
    })
}

impl Runtime {
    /// What is in a box, if the object is one.
    pub fn unboxed(&self, object: Ref) -> Option<(FieldType, Value)> {
        let name = &*self.classes[self.heap.class_of(object.non_null()?)].name;
        let index = BOXES.iter().position(|&known| known == name)?;
        Some((FieldType::PRIMITIVES[index], self.get_named(object, "value")))
    }

    /// An object as a value of this class, unboxed and widened if need be; `None` if it cannot be one.
    pub fn converted(&self, object: Ref, class: ClassId) -> Option<Value> {
        match self.classes[class].field_type()? {
            FieldType::Reference => (object.is_null() || self.is_instance(object, class)).then_some(object.into()),
            wanted => self.unboxed(object).and_then(|(found, value)| widen(value, found, wanted)),
        }
    }
}
