//! The operations, each with its inputs in brackets.

use crate::classfile::{FieldType, Kind};
use crate::events::{TrapAction, TrapReason};
use crate::heap::layout::{CLASS_OFFSET, ELEMENTS_OFFSET, HEADER_SIZE, LENGTH_OFFSET};
use crate::runtime::{ClassId, FieldId, Linkage, MethodId};
use serde::{Deserialize, Serialize};

/// What a node does. Addresses in the fixed area (class records, statics) are `Int` values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operation {
    /// Belongs to no block and has no location.
    Constant(Constant),
    /// A parameter of a block. Those of the entry block are the compiled code's arguments.
    Parameter,
    /// `[x]`. The node's kind is the result's.
    Unary(UnaryOp),
    /// `[x, y]`, with Java's meaning at the node's kind.
    Binary(BinaryOp),
    /// `[x, y]`: 1 if the condition holds, else 0.
    Compare(Condition),
    /// `[x, y, a, b]`: `a` if the condition holds of `x` and `y`, else `b`.
    Select(Condition),
    /// `[base]`, or `[array, index]` for an element. It checks nothing: its protections have.
    Load(MemoryLocation),
    /// `[base, value]`, or `[array, index, value]`. Truncates the value; a reference needs the write barrier.
    Store(MemoryLocation),
    /// `[class record, class record]`: 1 if the first is a subtype of the second, else 0.
    IsSubtype,
    /// `[]`: a zeroed instance. A safepoint; if the heap stays full after a collection, it deoptimises.
    New(ClassId),
    /// `[length]`, which is not negative: an array of this array class. A safepoint, like `New`.
    NewArray(ClassId),
    /// `[lengths...]`, none negative: nested arrays, the outermost of this class. A safepoint, like `New`.
    NewMultiArray(ClassId),
    /// `[object]`, not null. A safepoint, at which the thread may block and later try again.
    Lock,
    /// `[object]`, which this frame has locked.
    Unlock,
    /// `[x, y]`: goes on if the condition holds, else deoptimises at its safepoint.
    Guard(Condition, Trap),
    /// `[]`: a safepoint at which the budget is checked. Every loop header starts with one, and so does code
    /// that makes calls.
    Poll,
    /// `[]`: a poll just before a load or a store, at which a seeded schedule may switch threads. It costs nothing.
    AccessPoll,
    /// `[arguments...]`, one per parameter, with the receiver (not null) first and any appendix last. A safepoint,
    /// and the only operation that throws: to the handler if its block ends here with `Catch`, else out of the frame.
    Call(Callee),
    /// `[]`: the exception that was thrown. First in the handler block of a `Catch`.
    Caught,
}

impl Operation {
    /// Whether the result depends on the inputs alone, so that equal nodes can be merged and unused ones dropped.
    pub fn is_pure(self) -> bool {
        match self {
            Self::Unary(_) | Self::Binary(_) | Self::Compare(_) | Self::Select(_) | Self::IsSubtype => true,
            Self::Load(place) => place.area == Area::Immutable,
            _ => false,
        }
    }

    /// Whether a pass may move the operation, or put its value in the place of another.
    pub fn takes_protections(self) -> bool {
        self.is_pure() || matches!(self, Self::Load(_) | Self::Store(_) | Self::Guard(..))
    }

    /// Whether the operation has a safepoint.
    pub fn can_stop(self) -> bool {
        matches!(self, Self::New(_) | Self::NewArray(_) | Self::NewMultiArray(_))
            || matches!(self, Self::Lock | Self::Guard(..) | Self::Poll | Self::AccessPoll | Self::Call(_))
    }
}

/// A value known at compile time. Floating-point numbers are kept as their bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Constant {
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    Null,
    /// An index into the compilation's `cells`. Objects move, so code loads them from a cell.
    Object(u32),
}

impl Constant {
    /// The kind of value that it is.
    pub fn kind(self) -> Kind {
        match self {
            Self::Int(_) => Kind::Int,
            Self::Long(_) => Kind::Long,
            Self::Float(_) => Kind::Float,
            Self::Double(_) => Kind::Double,
            Self::Null | Self::Object(_) => Kind::Reference,
        }
    }

    /// Its value, if it is an int or a long.
    pub fn integer(self) -> Option<i64> {
        match self {
            Self::Int(int) => Some(int.into()),
            Self::Long(long) => Some(long),
            _ => None,
        }
    }

    /// What a fresh field of this kind holds.
    pub fn zero(kind: Kind) -> Self {
        match kind {
            Kind::Int => Self::Int(0),
            Kind::Long => Self::Long(0),
            Kind::Float => Self::Float(0),
            Kind::Double => Self::Double(0),
            Kind::Reference => Self::Null,
        }
    }
}

/// An operation on one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum UnaryOp {
    Negate,
    /// From the input's kind to the node's, as a Java cast does.
    Convert,
    /// The same bits at the node's kind. From floating point, a NaN is made canonical first.
    Reinterpret,
    ToByte,
    ToChar,
    ToShort,
    /// These five take floats and doubles only.
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Rint,
    /// These three take an int or a long, and give an int.
    LeadingZeros,
    TrailingZeros,
    BitCount,
}

/// An operation on two values. A shift's count is an int; an integer divisor is never zero, but may be -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Ushr,
    /// As `Math.min` and `Math.max`, on floats and doubles only.
    Min,
    Max,
}

/// A relation between two values of one kind. With a NaN, `Eq`, `Lt` and `Le` are false, and their negations true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Condition {
    Eq,
    Ne,
    Lt,
    NotLt,
    Le,
    NotLe,
    /// Unsigned `<`, on ints and longs.
    Below,
    NotBelow,
}

impl Condition {
    /// The condition that holds exactly when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::NotLt,
            Self::NotLt => Self::Lt,
            Self::Le => Self::NotLe,
            Self::NotLe => Self::Le,
            Self::Below => Self::NotBelow,
            Self::NotBelow => Self::Below,
        }
    }
}

/// Where a load reads or a store writes: `base + offset`, plus `index * access.size()` for an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MemoryLocation {
    pub area: Area,
    pub access: Access,
    pub offset: u32,
    /// Different fields never overlap, even at the same offset.
    pub field: Option<FieldId>,
}

impl MemoryLocation {
    /// An object's class record.
    pub const CLASS: Self = Self::immutable(CLASS_OFFSET);
    /// An array's length.
    pub const LENGTH: Self = Self::immutable(LENGTH_OFFSET);

    /// A word of an object's header or of a class record.
    pub const fn immutable(offset: u32) -> Self {
        Self { area: Area::Immutable, access: Access::Int, offset, field: None }
    }

    /// Any element of any array whose elements are accessed so.
    pub const fn element(access: Access) -> Self {
        Self { area: Area::Element, access, offset: ELEMENTS_OFFSET, field: None }
    }

    /// Whether a reference that is the base must not be null. Null has a header of its own, which reads as zeros.
    pub fn needs_object(self) -> bool {
        self.offset >= HEADER_SIZE
    }

    /// A word of the fixed area that the VM writes.
    pub const fn control(address: u32) -> Self {
        Self { area: Area::Static, ..Self::immutable(address) }
    }
}

/// The sort of memory. Locations in different areas never overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Area {
    /// In an object.
    Field,
    /// In an array.
    Element,
    /// In the fixed area. The base is the constant 0, and the offset is the address.
    Static,
    /// Never changes once it can be read: an object's class, an array's length, a word of a class record.
    Immutable,
}

/// The width of a load or store, and how a narrow load is widened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    /// Also booleans, which the compiler has masked before it stores them.
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Reference,
}

impl Access {
    /// How a field or element of this type is read and written.
    pub fn of(stored: FieldType) -> Self {
        match stored {
            FieldType::Boolean | FieldType::Byte => Self::Byte,
            FieldType::Char => Self::Char,
            FieldType::Short => Self::Short,
            FieldType::Int => Self::Int,
            FieldType::Long => Self::Long,
            FieldType::Float => Self::Float,
            FieldType::Double => Self::Double,
            FieldType::Reference => Self::Reference,
        }
    }

    /// In bytes.
    pub fn size(self) -> u32 {
        match self {
            Self::Byte => 1,
            Self::Char | Self::Short => 2,
            Self::Int | Self::Float | Self::Reference => 4,
            Self::Long | Self::Double => 8,
        }
    }

    /// The kind of the loaded value.
    pub fn kind(self) -> Kind {
        match self {
            Self::Byte | Self::Char | Self::Short | Self::Int => Kind::Int,
            Self::Long => Kind::Long,
            Self::Float => Kind::Float,
            Self::Double => Kind::Double,
            Self::Reference => Kind::Reference,
        }
    }
}

/// What a call reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Callee {
    /// This method, which may be native or a leaf. Its class needs no initialisation.
    Direct(MethodId),
    /// Found from the arguments at run time. Never `Direct` or `Adapter`.
    Dispatch(Linkage),
    /// The runtime, which makes the exception and throws it. It never returns.
    Raise(Failure),
}

/// A check that has failed too often to be left to the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Failure {
    /// `[]`
    NullPointer,
    /// `[]`
    DivisionByZero,
    /// `[index, length]`
    IndexOutOfBounds,
    /// `[length]`
    NegativeArraySize,
    /// `[object]`, which is not of this class.
    ClassCast(ClassId),
    /// `[value]`
    ArrayStore,
}

/// Why code deoptimises at some place, and what then becomes of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Trap {
    pub reason: TrapReason,
    pub action: TrapAction,
}
