//! Which instruction does the work of which bytecode. Each function returns the instruction's constructor.

use super::instruction::Instruction::{self, *};
use super::instruction::{Binary, BinaryWithConstant, Branch, BranchOnConstant, Comparison, Element, Field};
use super::instruction::{Return, Static, Unary};
use crate::classfile::{BinOp, Condition, FieldType, Kind, StackOp};

pub type Constructor<Format> = fn(Format) -> Instruction;

/// In the order of the numbers that instructions give them.
pub const SHUFFLES: [StackOp; 5] = [StackOp::DupX1, StackOp::DupX2, StackOp::Dup2X1, StackOp::Dup2X2, StackOp::Swap];

pub fn number_in<T: PartialEq>(list: &[T], item: T) -> u32 {
    list.iter().take_while(|&other| *other != item).count() as u32
}

pub(super) fn binary(kind: Kind, op: BinOp) -> Constructor<Binary> {
    let forms: &[Constructor<Binary>] = match kind {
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
pub(super) fn binary_with_constant(op: BinOp, right: i32) -> Option<(Constructor<BinaryWithConstant>, i32)> {
    let form = match op {
        BinOp::Add => AddConstant,
        BinOp::Sub => return Some((AddConstant, right.wrapping_neg())),
        BinOp::Mul => MulConstant,
        // These two forms check nothing.
        BinOp::Div | BinOp::Rem if right <= 0 => return None,
        BinOp::Div => DivConstant,
        BinOp::Rem => RemConstant,
        BinOp::Shl => ShlConstant,
        BinOp::Shr => ShrConstant,
        BinOp::Ushr => UshrConstant,
        BinOp::And => AndConstant,
        BinOp::Or => OrConstant,
        BinOp::Xor => XorConstant,
    };
    Some((form, right))
}

pub(super) fn negate(kind: Kind) -> Constructor<Unary> {
    [Negate, NegateLong, NegateFloat, NegateDouble][kind as usize]
}

pub(super) fn compare(kind: Kind) -> Constructor<Comparison> {
    [CompareLong, CompareFloat, CompareDouble][kind as usize - Kind::Long as usize]
}

pub(super) fn convert(from: Kind, to: FieldType) -> Constructor<Unary> {
    const BETWEEN_KINDS: [[Constructor<Unary>; 4]; 4] = [
        [Move, IntToLong, IntToFloat, IntToDouble],
        [LongToInt, Move, LongToFloat, LongToDouble],
        [FloatToInt, FloatToLong, Move, FloatToDouble],
        [DoubleToInt, DoubleToLong, DoubleToFloat, Move],
    ];
    match to {
        FieldType::Byte => IntToByte,
        FieldType::Char => IntToChar,
        FieldType::Short => IntToShort,
        _ => BETWEEN_KINDS[from as usize][to.kind() as usize],
    }
}

pub(super) fn branch(condition: Condition) -> Constructor<Branch> {
    [IfEq, IfNe, IfLt, IfGe, IfGt, IfLe][condition as usize]
}

pub(super) fn branch_on_constant(condition: Condition) -> Constructor<BranchOnConstant> {
    [IfEqConstant, IfNeConstant, IfLtConstant, IfGeConstant, IfGtConstant, IfLeConstant][condition as usize]
}

pub(super) fn returning(kind: Option<Kind>) -> Constructor<Return> {
    match kind {
        None => ReturnVoid,
        Some(Kind::Int) => ReturnInt,
        Some(Kind::Float) => ReturnFloat,
        Some(Kind::Double) => ReturnDouble,
        Some(Kind::Long | Kind::Reference) => ReturnWord,
    }
}

/// Chooses among the forms that read a byte, a char, a short, an int, a long and a reference.
fn reading<F>(stored: FieldType, [byte, char, short, int, long, reference]: [Constructor<F>; 6]) -> Constructor<F> {
    match stored {
        FieldType::Boolean | FieldType::Byte => byte,
        FieldType::Char => char,
        FieldType::Short => short,
        FieldType::Int | FieldType::Float => int,
        FieldType::Long | FieldType::Double => long,
        FieldType::Reference => reference,
    }
}

pub fn get_field(field: FieldType) -> Constructor<Field> {
    reading(field, [GetByte, GetChar, GetShort, GetInt, GetLong, GetReference])
}

pub fn get_static(field: FieldType) -> Constructor<Static> {
    reading(field, [GetStaticByte, GetStaticChar, GetStaticShort, GetStaticInt, GetStaticLong, GetStaticReference])
}

pub(super) fn load_element(element: FieldType) -> Constructor<Element> {
    reading(element, [LoadByte, LoadChar, LoadShort, LoadInt, LoadLong, LoadReference])
}

/// Chooses among the forms that write a boolean, a byte, a short, an int, a long and a reference.
fn writing<F>(stored: FieldType, [boolean, byte, short, int, long, reference]: [Constructor<F>; 6]) -> Constructor<F> {
    if stored == FieldType::Boolean { boolean } else { reading(stored, [byte, short, short, int, long, reference]) }
}

pub fn put_field(field: FieldType) -> Constructor<Field> {
    writing(field, [PutBoolean, PutByte, PutShort, PutInt, PutLong, PutReference])
}

pub fn put_static(field: FieldType) -> Constructor<Static> {
    writing(field, [PutStaticBoolean, PutStaticByte, PutStaticShort, PutStaticInt, PutStaticLong, PutStaticReference])
}
