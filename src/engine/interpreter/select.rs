//! Which instruction does the work of which bytecode.

use super::Opcode::{self, *};
use crate::classfile::{BinOp, Condition, FieldType, Kind, StackOp};
use crate::runtime::HandleIntrinsic;

/// In the order of the numbers that instructions give them.
pub(super) const SHUFFLES: [StackOp; 5] =
    [StackOp::DupX1, StackOp::DupX2, StackOp::Dup2X1, StackOp::Dup2X2, StackOp::Swap];
pub(super) const LINKERS: [HandleIntrinsic; 5] = [
    HandleIntrinsic::InvokeBasic,
    HandleIntrinsic::LinkToStatic,
    HandleIntrinsic::LinkToSpecial,
    HandleIntrinsic::LinkToVirtual,
    HandleIntrinsic::LinkToInterface,
];

pub(super) fn number_in<T: PartialEq>(list: &[T], item: T) -> i32 {
    list.iter().take_while(|&other| *other != item).count() as i32
}

pub(super) fn binary(kind: Kind, op: BinOp) -> Opcode {
    let forms: &[Opcode] = match kind {
        Kind::Long => {
            &[AddLong, SubLong, MulLong, DivLong, RemLong, ShlLong, ShrLong, UshrLong, AndLong, OrLong, XorLong]
        }
        Kind::Float => &[AddFloat, SubFloat, MulFloat, DivFloat, RemFloat],
        Kind::Double => &[AddDouble, SubDouble, MulDouble, DivDouble, RemDouble],
        Kind::Int | Kind::Reference => &[Add, Sub, Mul, Div, Rem, Shl, Shr, Ushr, And, Or, Xor],
    };
    forms[op as usize]
}

/// The form of an int operation whose right operand is known, with the number that it holds.
pub(super) fn binary_constant(op: BinOp, right: i32) -> Option<(Opcode, i32)> {
    Some(match op {
        BinOp::Add => (AddConstant, right),
        BinOp::Sub => (AddConstant, right.wrapping_neg()),
        BinOp::Mul => (MulConstant, right),
        // These two forms check nothing.
        BinOp::Div | BinOp::Rem if right <= 0 => return None,
        BinOp::Div => (DivConstant, right),
        BinOp::Rem => (RemConstant, right),
        BinOp::Shl => (ShlConstant, right),
        BinOp::Shr => (ShrConstant, right),
        BinOp::Ushr => (UshrConstant, right),
        BinOp::And => (AndConstant, right),
        BinOp::Or => (OrConstant, right),
        BinOp::Xor => (XorConstant, right),
    })
}

pub(super) fn negate(kind: Kind) -> Opcode {
    [Negate, NegateLong, NegateFloat, NegateDouble][kind as usize]
}

pub(super) fn compare(kind: Kind) -> Opcode {
    [CompareLong, CompareFloat, CompareDouble][kind as usize - Kind::Long as usize]
}

pub(super) fn convert(from: Kind, to: FieldType) -> Opcode {
    match (from, to) {
        (_, FieldType::Byte) => IntToByte,
        (_, FieldType::Char) => IntToChar,
        (_, FieldType::Short) => IntToShort,
        _ => [
            [Move, IntToLong, IntToFloat, IntToDouble],
            [LongToInt, Move, LongToFloat, LongToDouble],
            [FloatToInt, FloatToLong, Move, FloatToDouble],
            [DoubleToInt, DoubleToLong, DoubleToFloat, Move],
        ][from as usize][to.kind() as usize],
    }
}

pub(super) fn branch(condition: Condition) -> Opcode {
    [IfEq, IfNe, IfLt, IfGe, IfGt, IfLe][condition as usize]
}

pub(super) fn branch_constant(condition: Condition) -> Opcode {
    [IfEqConstant, IfNeConstant, IfLtConstant, IfGeConstant, IfGtConstant, IfLeConstant][condition as usize]
}

pub(super) fn returning(kind: Option<Kind>) -> Opcode {
    kind.map_or(ReturnVoid, |kind| [ReturnInt, ReturnWord, ReturnFloat, ReturnDouble, ReturnWord][kind as usize])
}

/// Chooses among the forms for a byte, a char, a short, an int, a long and a reference.
fn reading(field: FieldType, forms: [Opcode; 6]) -> Opcode {
    forms[[0, 0, 1, 2, 3, 4, 3, 4, 5][field as usize]]
}

/// Chooses among the forms for a boolean, a byte, a short, an int, a long and a reference.
fn writing(field: FieldType, forms: [Opcode; 6]) -> Opcode {
    forms[[0, 1, 2, 2, 3, 4, 3, 4, 5][field as usize]]
}

pub(super) fn get_field(field: FieldType) -> Opcode {
    reading(field, [GetByte, GetChar, GetShort, GetInt, GetLong, GetReference])
}

pub(super) fn get_static(field: FieldType) -> Opcode {
    reading(field, [GetStaticByte, GetStaticChar, GetStaticShort, GetStaticInt, GetStaticLong, GetStaticReference])
}

pub(super) fn load_element(element: FieldType) -> Opcode {
    reading(element, [LoadByte, LoadChar, LoadShort, LoadInt, LoadLong, LoadReference])
}

pub(super) fn put_field(field: FieldType) -> Opcode {
    writing(field, [PutBoolean, PutByte, PutShort, PutInt, PutLong, PutReference])
}

pub(super) fn put_static(field: FieldType) -> Opcode {
    writing(field, [PutStaticBoolean, PutStaticByte, PutStaticShort, PutStaticInt, PutStaticLong, PutStaticReference])
}

pub(super) fn store_element(element: FieldType) -> Opcode {
    writing(element, [StoreByte, StoreByte, StoreShort, StoreInt, StoreLong, StoreReference])
}
