//! Bytecode with its accidents removed: `iload_1`, `iload 1` and `wide iload 1` are all `Load(Int, 1)`, and every
//! branch names its target outright.

use serde::{Deserialize, Serialize};

use super::{Bci, CpIndex, FieldType, Kind, Slot};

/// One instruction, with its place and its effect on the operand stack.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub bci: Bci,
    /// Where the following instruction starts.
    pub next: Bci,
    pub op: Op,
    /// The opcode as written, after any `wide` prefix. Only listings and messages need it.
    pub opcode: u8,
    /// Operand slots taken, a long or double counting two. For a call, the arguments with the receiver.
    pub pops: u16,
    /// The value left. `Stack` and `Jsr` leave something else, and have `None`.
    pub pushes: Option<Kind>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Nop,
    ConstNull,
    /// Any int constant, from the instruction or from the pool. Likewise the next three.
    ConstInt(i32),
    ConstLong(i64),
    ConstFloat(f32),
    ConstDouble(f64),
    /// A constant that needs resolving: a string, class, method type, method handle or dynamic constant.
    Ldc(CpIndex, Kind),
    Load(Kind, Slot),
    /// `Store(Reference, _)` also stores return addresses.
    Store(Kind, Slot),
    Increment(Slot, i16),
    /// `Byte` serves boolean arrays too; `Boolean` never appears.
    ArrayLoad(FieldType),
    ArrayStore(FieldType),
    Stack(StackOp),
    /// The right operand of a shift is always an int.
    Binary(Kind, BinOp),
    Negate(Kind),
    /// From, to. `i2b` is `Convert(Int, Byte)`.
    Convert(Kind, FieldType),
    /// Pushes -1, 0 or 1. The number is the result if either operand is NaN (0 for longs).
    Compare(Kind, i8),
    /// Compares one int with zero.
    IfZero(Condition, Bci),
    /// Compares two ints.
    IfInts(Condition, Bci),
    /// Compares one reference with null: `Eq` or `Ne`.
    IfNull(Condition, Bci),
    /// Compares two references: `Eq` or `Ne`.
    IfRefs(Condition, Bci),
    Goto(Bci),
    Jsr(Bci),
    Ret(Slot),
    Switch(Box<Switch>),
    Return(Option<Kind>),
    GetStatic(CpIndex, FieldType),
    PutStatic(CpIndex, FieldType),
    GetField(CpIndex, FieldType),
    PutField(CpIndex, FieldType),
    Invoke(InvokeKind, CpIndex),
    New(CpIndex),
    /// An array of primitives.
    NewArray(FieldType),
    /// An array of references. The constant is the element class.
    NewObjectArray(CpIndex),
    /// The constant is the array class; the number is how many lengths are on the stack.
    NewMultiArray(CpIndex, u8),
    ArrayLength,
    Throw,
    CheckCast(CpIndex),
    InstanceOf(CpIndex),
    MonitorEnter,
    MonitorExit,
}

impl Op {
    /// The target of a conditional branch.
    pub fn conditional_target(&self) -> Option<Bci> {
        match *self {
            Op::IfZero(_, to) | Op::IfInts(_, to) | Op::IfNull(_, to) | Op::IfRefs(_, to) => Some(to),
            _ => None,
        }
    }

    /// Every target that the instruction names. A switch gives its cases in order, then its default.
    pub fn targets(&self) -> impl Iterator<Item = Bci> + '_ {
        let (cases, last) = match self {
            Op::Switch(switch) => (&switch.cases[..], Some(switch.default)),
            Op::Goto(to) | Op::Jsr(to) => (&[][..], Some(*to)),
            _ => (&[][..], self.conditional_target()),
        };
        cases.iter().map(|&(_, to)| to).chain(last)
    }

    /// Whether control can pass straight on to the next instruction.
    pub fn falls_through(&self) -> bool {
        !matches!(self, Op::Goto(_) | Op::Jsr(_) | Op::Ret(_) | Op::Switch(_) | Op::Return(_) | Op::Throw)
    }

    pub fn ends_block(&self) -> bool {
        !self.falls_through() || self.conditional_target().is_some()
    }
}

/// Either kind of switch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Switch {
    /// Keys and their targets, in increasing order of key. A `tableswitch` has consecutive keys.
    pub cases: Vec<(i32, Bci)>,
    pub default: Bci,
}

/// The instructions that shuffle slots without caring what they hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum StackOp {
    Pop,
    Pop2,
    Dup,
    DupX1,
    DupX2,
    Dup2,
    Dup2X1,
    Dup2X2,
    Swap,
}

impl StackOp {
    /// How many slots are taken, and which of them are put back, numbered from the deepest.
    pub const fn shuffle(self) -> (usize, &'static [usize]) {
        match self {
            StackOp::Pop => (1, &[]),
            StackOp::Pop2 => (2, &[]),
            StackOp::Dup => (1, &[0, 0]),
            StackOp::DupX1 => (2, &[1, 0, 1]),
            StackOp::DupX2 => (3, &[2, 0, 1, 2]),
            StackOp::Dup2 => (2, &[0, 1, 0, 1]),
            StackOp::Dup2X1 => (3, &[1, 2, 0, 1, 2]),
            StackOp::Dup2X2 => (4, &[2, 3, 0, 1, 2, 3]),
            StackOp::Swap => (2, &[1, 0]),
        }
    }

    /// Shuffles any model of the operand stack that has one entry per slot, and enough of them.
    pub fn apply<T: Clone>(self, stack: &mut Vec<T>) {
        let (taken, put_back) = self.shuffle();
        let base = stack.len() - taken;
        for &index in put_back {
            stack.push(stack[base + index].clone());
        }
        stack.drain(base..base + taken);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum BinOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    Ushr,
    And,
    Or,
    Xor,
}

impl BinOp {
    pub const fn is_shift(self) -> bool {
        matches!(self, BinOp::Shl | BinOp::Shr | BinOp::Ushr)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Condition {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
}

impl Condition {
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Condition::Eq => left == right,
            Condition::Ne => left != right,
            Condition::Lt => left < right,
            Condition::Ge => left >= right,
            Condition::Gt => left > right,
            Condition::Le => left <= right,
        }
    }

    /// The condition that holds exactly when this one does not.
    pub const fn negated(self) -> Condition {
        [Self::Ne, Self::Eq, Self::Ge, Self::Lt, Self::Le, Self::Gt][self as usize]
    }

    /// The same test with its operands exchanged.
    pub const fn swapped(self) -> Condition {
        [Self::Eq, Self::Ne, Self::Gt, Self::Le, Self::Lt, Self::Ge][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum InvokeKind {
    Virtual,
    Special,
    Static,
    Interface,
    Dynamic,
}

impl InvokeKind {
    pub const fn has_receiver(self) -> bool {
        !matches!(self, InvokeKind::Static | InvokeKind::Dynamic)
    }
}
