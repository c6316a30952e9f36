//! Class files: parsing, bytecode, verification and reference maps.
//!
//! A [`ClassFile`] is immutable and knows nothing of loaders or heaps. Parsing reads the constant pool and the lists
//! of members; code, debug tables and annotations stay slices of the file until someone asks. Everything that looks
//! at code sees it as [`Op`]s, which have no short or wide forms, and most see it through a [`Flow`], which says what
//! kind of value each slot holds before each instruction. That is the interpreter's reference map.

mod annotations;
mod attribute_rules;
mod attributes;
mod blob;
mod blocks;
mod class;
mod code;
mod cost;
mod decode;
pub mod descriptor;
mod error;
mod flags;
mod flow;
mod format;
mod kind;
mod listing;
mod liveness;
mod null_pointer;
mod op;
mod pool;
mod reader;
mod slots;
mod verifier;

pub use annotations::{Annotation, ElementValue};
pub use attributes::{Attributes, BootstrapMethod, EnclosingMethod, InnerClass, MethodParameter, RecordComponent};
pub use blob::Blob;
pub use bytes::Bytes;
pub use class::{ClassFile, FieldInfo, MethodInfo, Version};
pub use code::{Code, Handler, LocalVariable};
pub use cost::{PriceList, Prices};
pub use decode::{decode, decode_at};
pub use descriptor::Signature;
pub use error::{CodeError, ParseError};
pub use flags::AccessFlags;
pub use flow::{Block, BlockId, Catch, Flow};
pub use kind::{FieldType, Kind};
pub use listing::{MNEMONICS, constant_text, mnemonic};
pub use liveness::{LiveLocals, Liveness};
pub use null_pointer::{arrays_accessed, null_pointer_message};
pub use op::{BinOp, Condition, Instruction, InvokeKind, Op, StackOp, Switch};
pub use pool::{Constant, ConstantPool, DynamicRef, HandleKind, MemberRef};
pub use slots::{SlotKind, SlotKinds};
pub use verifier::{Hierarchy, Unverified, VerifyError, verify_method};

/// A bytecode index: the offset of an instruction in its method's code.
pub type Bci = u32;

/// An index into a constant pool.
pub type CpIndex = u16;

/// The number of a local variable. A long or a double takes two.
pub type Slot = u16;

/// A name or descriptor, cheap to clone. Class names are in internal form: `java/lang/String`, `[I`.
pub type Name = std::sync::Arc<str>;
