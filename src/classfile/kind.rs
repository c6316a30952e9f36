//! The types that the JVM tells apart without looking at a class.

use serde::{Deserialize, Serialize};

/// What a local or an operand holds. Booleans, bytes, chars and shorts are all ints here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Kind {
    /// Whether a value takes two slots.
    pub const fn is_wide(self) -> bool {
        matches!(self, Kind::Long | Kind::Double)
    }

    pub const fn is_floating(self) -> bool {
        matches!(self, Kind::Float | Kind::Double)
    }

    pub const fn slots(self) -> u16 {
        if self.is_wide() { 2 } else { 1 }
    }

    pub const fn name(self) -> &'static str {
        self.field_type().name()
    }

    pub const fn field_type(self) -> FieldType {
        match self {
            Kind::Int => FieldType::Int,
            Kind::Long => FieldType::Long,
            Kind::Float => FieldType::Float,
            Kind::Double => FieldType::Double,
            Kind::Reference => FieldType::Reference,
        }
    }
}

/// What a field, an array element or a parameter holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FieldType {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl FieldType {
    pub const PRIMITIVES: [FieldType; 8] =
        [Self::Boolean, Self::Byte, Self::Char, Self::Short, Self::Int, Self::Long, Self::Float, Self::Double];

    /// The type whose descriptor starts with this letter; `None` for `V`.
    pub const fn from_letter(letter: u8) -> Option<FieldType> {
        Some(match letter {
            b'Z' => Self::Boolean,
            b'B' => Self::Byte,
            b'C' => Self::Char,
            b'S' => Self::Short,
            b'I' => Self::Int,
            b'J' => Self::Long,
            b'F' => Self::Float,
            b'D' => Self::Double,
            b'L' | b'[' => Self::Reference,
            _ => return None,
        })
    }

    /// The type that a field descriptor names; `None` for `V`.
    pub fn of(descriptor: &str) -> Option<FieldType> {
        Self::from_letter(descriptor.bytes().next()?)
    }

    pub const fn letter(self) -> char {
        b"ZBCSIJFDL"[self as usize] as char
    }

    pub const fn name(self) -> &'static str {
        ["boolean", "byte", "char", "short", "int", "long", "float", "double", "reference"][self as usize]
    }

    pub const fn kind(self) -> Kind {
        match self {
            Self::Boolean | Self::Byte | Self::Char | Self::Short | Self::Int => Kind::Int,
            Self::Long => Kind::Long,
            Self::Float => Kind::Float,
            Self::Double => Kind::Double,
            Self::Reference => Kind::Reference,
        }
    }

    /// Bytes in an object or array. References take four.
    pub const fn size(self) -> u32 {
        match self {
            Self::Boolean | Self::Byte => 1,
            Self::Char | Self::Short => 2,
            Self::Int | Self::Float | Self::Reference => 4,
            Self::Long | Self::Double => 8,
        }
    }
}
