//! References, fixed addresses and untyped words.

use super::layout::NURSERY_END;
use serde::{Deserialize, Serialize};

/// An object's offset in the heap. It is good until the next collection, which happens only between operations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Ref(pub u32);

impl Ref {
    pub const NULL: Ref = Ref(0);

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn non_null(self) -> Option<Ref> {
        (!self.is_null()).then_some(self)
    }

    /// The address of the field at `offset`.
    #[inline(always)]
    pub fn at(self, offset: u32) -> u32 {
        self.0 + offset
    }

    #[inline(always)]
    pub(super) fn is_young(self) -> bool {
        self.0.wrapping_sub(1) < NURSERY_END - 1
    }
}

/// An address in the fixed area, which never moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Cell(pub u32);

impl Cell {
    #[inline(always)]
    pub fn at(self, offset: u32) -> u32 {
        self.0 + offset
    }
}

/// One untyped word. An int, a float or a reference is its low 32 bits, and the high half is unspecified.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Value(pub u64);

impl Value {
    /// What a `void` method returns.
    pub const VOID: Value = Value(0);
    pub const NULL: Value = Value(0);

    #[inline(always)]
    pub fn int(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub fn long(self) -> i64 {
        self.0 as i64
    }

    #[inline(always)]
    pub fn float(self) -> f32 {
        f32::from_bits(self.0 as u32)
    }

    #[inline(always)]
    pub fn double(self) -> f64 {
        f64::from_bits(self.0)
    }

    #[inline(always)]
    pub fn boolean(self) -> bool {
        self.int() != 0
    }

    #[inline(always)]
    pub fn reference(self) -> Ref {
        Ref(self.0 as u32)
    }
}

macro_rules! value_from {
    ($($type:ty: $value:ident => $bits:expr;)*) => {$(
        impl From<$type> for Value {
            #[inline(always)]
            fn from($value: $type) -> Value {
                Value($bits)
            }
        }
    )*};
}

value_from! {
    i32: value => i64::from(value) as u64;
    i64: value => value as u64;
    f32: value => u64::from(value.to_bits());
    f64: value => value.to_bits();
    bool: value => u64::from(value);
    Ref: value => u64::from(value.0);
}
