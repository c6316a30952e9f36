//! Arithmetic and comparisons. Wasm's meaning is Java's, but for one division, the remainder and the bits of a NaN.

use super::abi::Helper;
use super::assembler::{Assembler, Operand, value_type};
use crate::classfile::Kind::{self, Double, Float, Int, Long, Reference};
use crate::compiler::ir::{BinaryOp, Condition, Constant, UnaryOp};
use wasm_encoder::{BlockType, Instruction, Instruction::*};

/// The one of an int's, a long's, a float's and a double's that goes with `kind`.
fn for_kind<const N: usize>(kind: Kind, choices: [Instruction<'static>; N]) -> Instruction<'static> {
    let index = match kind {
        Int | Reference => 0,
        Long => 1,
        Float => 2,
        Double => 3,
    };
    // A pair is either the integers' or the floating-point numbers'.
    choices[index % N].clone()
}

pub(super) fn operation(op: BinaryOp, kind: Kind) -> Instruction<'static> {
    match op {
        BinaryOp::Add => for_kind(kind, [I32Add, I64Add, F32Add, F64Add]),
        BinaryOp::Sub => for_kind(kind, [I32Sub, I64Sub, F32Sub, F64Sub]),
        BinaryOp::Mul => for_kind(kind, [I32Mul, I64Mul, F32Mul, F64Mul]),
        BinaryOp::Div => for_kind(kind, [I32DivS, I64DivS, F32Div, F64Div]),
        BinaryOp::Rem => for_kind(kind, [I32RemS, I64RemS]),
        BinaryOp::And => for_kind(kind, [I32And, I64And]),
        BinaryOp::Or => for_kind(kind, [I32Or, I64Or]),
        BinaryOp::Xor => for_kind(kind, [I32Xor, I64Xor]),
        BinaryOp::Shl => for_kind(kind, [I32Shl, I64Shl]),
        BinaryOp::Shr => for_kind(kind, [I32ShrS, I64ShrS]),
        BinaryOp::Ushr => for_kind(kind, [I32ShrU, I64ShrU]),
        BinaryOp::Min => for_kind(kind, [F32Min, F64Min]),
        BinaryOp::Max => for_kind(kind, [F32Max, F64Max]),
    }
}

/// For floating point, `NotLt` and `NotLe` give the comparison whose result has yet to be negated.
pub(super) fn comparison(condition: Condition, kind: Kind) -> Instruction<'static> {
    match condition {
        Condition::Eq => for_kind(kind, [I32Eq, I64Eq, F32Eq, F64Eq]),
        Condition::Ne => for_kind(kind, [I32Ne, I64Ne, F32Ne, F64Ne]),
        Condition::Lt => for_kind(kind, [I32LtS, I64LtS, F32Lt, F64Lt]),
        Condition::Le => for_kind(kind, [I32LeS, I64LeS, F32Le, F64Le]),
        Condition::NotLt => for_kind(kind, [I32GeS, I64GeS, F32Lt, F64Lt]),
        Condition::NotLe => for_kind(kind, [I32GtS, I64GtS, F32Le, F64Le]),
        Condition::Below => for_kind(kind, [I32LtU, I64LtU]),
        Condition::NotBelow => for_kind(kind, [I32GeU, I64GeU]),
    }
}

impl Assembler<'_> {
    pub fn unary(&mut self, op: UnaryOp, x: Operand, to: Kind) {
        let from = x.kind();
        match (op, from) {
            (UnaryOp::Negate, Int | Long) => return self.negate(x, from),
            (UnaryOp::Reinterpret, Float | Double) => return self.canonical_bits(x, from),
            _ => self.push(x),
        }
        let instruction = match op {
            UnaryOp::Negate => for_kind(from, [F32Neg, F64Neg]),
            UnaryOp::Convert => match to {
                Int | Reference => for_kind(from, [Nop, I32WrapI64, I32TruncSatF32S, I32TruncSatF64S]),
                Long => for_kind(from, [I64ExtendI32S, Nop, I64TruncSatF32S, I64TruncSatF64S]),
                Float => for_kind(from, [F32ConvertI32S, F32ConvertI64S, Nop, F32DemoteF64]),
                Double => for_kind(from, [F64ConvertI32S, F64ConvertI64S, F64PromoteF32, Nop]),
            },
            UnaryOp::Reinterpret => for_kind(to, [Nop, Nop, F32ReinterpretI32, F64ReinterpretI64]),
            UnaryOp::ToByte => I32Extend8S,
            UnaryOp::ToShort => I32Extend16S,
            UnaryOp::ToChar => {
                self.code().i32_const(0xffff);
                I32And
            }
            UnaryOp::Abs => for_kind(from, [F32Abs, F64Abs]),
            UnaryOp::Sqrt => for_kind(from, [F32Sqrt, F64Sqrt]),
            UnaryOp::Floor => for_kind(from, [F32Floor, F64Floor]),
            UnaryOp::Ceil => for_kind(from, [F32Ceil, F64Ceil]),
            UnaryOp::Rint => for_kind(from, [F32Nearest, F64Nearest]),
            UnaryOp::LeadingZeros => for_kind(from, [I32Clz, I64Clz]),
            UnaryOp::TrailingZeros => for_kind(from, [I32Ctz, I64Ctz]),
            UnaryOp::BitCount => for_kind(from, [I32Popcnt, I64Popcnt]),
        };
        self.instruction(&instruction);
        if from == Long && matches!(op, UnaryOp::LeadingZeros | UnaryOp::TrailingZeros | UnaryOp::BitCount) {
            self.code().i32_wrap_i64();
        }
    }

    fn negate(&mut self, x: Operand, kind: Kind) {
        self.push(Operand::Constant(Constant::zero(kind)));
        self.push(x);
        self.instruction(&for_kind(kind, [I32Sub, I64Sub]));
    }

    /// Processors differ in the NaNs that they make, and runs must not.
    fn canonical_bits(&mut self, x: Operand, kind: Kind) {
        self.push(x);
        self.instruction(&for_kind(kind, [I32ReinterpretF32, I64ReinterpretF64]));
        self.instruction(&for_kind(kind, [I32Const(0x7fc0_0000), I64Const(0x7ff8 << 48)]));
        self.test(Condition::Eq, x, x);
        self.code().select();
    }

    pub fn binary(&mut self, op: BinaryOp, x: Operand, y: Operand) {
        let (kind, may_be_minus_one) = (x.kind(), !matches!(y, Operand::Constant(y) if y.integer() != Some(-1)));
        match (op, kind) {
            (BinaryOp::Rem, Float | Double) => self.remainder(x, y, kind),
            // The least integer divided by -1 wraps in Java, and traps in wasm.
            (BinaryOp::Div, Int | Long) if may_be_minus_one => {
                self.push(y);
                self.instruction(&for_kind(kind, [I32Const(-1), I64Const(-1)]));
                self.instruction(&for_kind(kind, [I32Eq, I64Eq]));
                self.expect(false);
                self.open_if(BlockType::Result(value_type(kind)));
                self.negate(x, kind);
                self.code().else_();
                self.plain_binary(op, x, y, kind);
                self.close();
            }
            _ => self.plain_binary(op, x, y, kind),
        }
    }

    fn plain_binary(&mut self, op: BinaryOp, x: Operand, y: Operand, kind: Kind) {
        self.push(x);
        self.push(y);
        if kind == Long && matches!(op, BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Ushr) {
            self.code().i64_extend_i32_u();
        }
        self.instruction(&operation(op, kind));
    }

    /// A remainder is exact, so a float's can be taken in doubles.
    fn remainder(&mut self, x: Operand, y: Operand, kind: Kind) {
        self.call_helper_with(Helper::Remainder, |code| {
            code.unary(UnaryOp::Convert, x, Double);
            code.unary(UnaryOp::Convert, y, Double);
        });
        if kind == Float {
            self.code().f32_demote_f64();
        }
    }

    /// Pushes 1 if the condition holds, else 0.
    pub fn test(&mut self, condition: Condition, x: Operand, y: Operand) {
        let kind = x.kind();
        self.push(x);
        self.push(y);
        self.instruction(&comparison(condition, kind));
        // With a NaN, "not less" is true and "greater or equal" is not.
        if matches!(kind, Float | Double) && matches!(condition, Condition::NotLt | Condition::NotLe) {
            self.code().i32_eqz();
        }
    }
}
