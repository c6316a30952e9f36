//! Constant folding and algebra. The graph builder folds each node as it makes it, and value numbering folds again.
//!
//! A rule returns a value that exists already, or a constant, or else rewrites the operation and its inputs in place.
//! It never adds a node to a block, and it leaves the nodes that are no longer needed to the pass that removes dead
//! code.

use crate::classfile::Kind;
use crate::compiler::ir::{
    Access, Area, BinaryOp, Condition, Constant, Graph, MemoryLocation, Operation, UnaryOp, ValueId,
};
use crate::compiler::knowledge::Knowledge;

/// A condition on two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test(pub Condition, pub ValueId, pub ValueId);

impl Test {
    pub fn negated(self) -> Self {
        Self(self.0.negated(), self.1, self.2)
    }
}

/// Puts an operation's inputs in their standard form, and returns the existing value that equals it, if there is one.
pub fn fold(
    graph: &mut Graph,
    known: Knowledge,
    operation: &mut Operation,
    inputs: &mut [ValueId],
    kind: Option<Kind>,
) -> Option<ValueId> {
    match operation {
        Operation::Unary(op) => unary(graph, *op, inputs[0], kind?),
        Operation::Binary(op) => binary(graph, op, inputs, kind?),
        Operation::Compare(condition) | Operation::Select(condition) => {
            let test = canonical(graph, Test(*condition, inputs[0], inputs[1]));
            Test(*condition, inputs[0], inputs[1]) = test;
            let holds = decide(graph, test)?;
            Some(if inputs.len() == 4 { inputs[if holds { 2 } else { 3 }] } else { graph.int(holds.into()) })
        }
        Operation::Load(place) if place.area == Area::Immutable => immutable(graph, known, *place, inputs[0]),
        Operation::IsSubtype => is_subtype(graph, known, inputs[0], inputs[1]).map(|holds| graph.int(holds.into())),
        _ => None,
    }
}

/// The standard form of a test, so that equal tests look equal.
pub fn canonical(graph: &Graph, Test(condition, mut x, mut y): Test) -> Test {
    if !matches!(condition, Condition::Eq | Condition::Ne) {
        return Test(condition, x, y);
    }
    if rank(graph, x) > rank(graph, y) {
        std::mem::swap(&mut x, &mut y);
    }
    // (a < b) != 0  =>  a < b
    if let (Operation::Compare(inner), Some(0)) = (graph.nodes[x].operation, graph.as_int(y)) {
        let test = Test(inner, graph.nodes[x].inputs[0], graph.nodes[x].inputs[1]);
        return if condition == Condition::Ne { test } else { test.negated() };
    }
    Test(condition, x, y)
}

// Constants go on the right, with null furthest; otherwise the older value goes on the left.
fn rank(graph: &Graph, value: ValueId) -> (u8, ValueId) {
    (graph.as_constant(value).map_or(0, |constant| 1 + u8::from(constant == Constant::Null)), value)
}

/// Whether a canonical test always holds or never does.
pub fn decide(graph: &Graph, Test(condition, x, y): Test) -> Option<bool> {
    use Condition::*;
    if matches!(condition, Ne | NotLt | NotLe | NotBelow) {
        return decide(graph, Test(condition.negated(), x, y)).map(|holds| !holds);
    }
    match graph.kind(x) {
        Kind::Reference => same_object(graph, x, y),
        Kind::Float | Kind::Double => {
            let (a, b) = (real(graph.as_constant(x)?)?, real(graph.as_constant(y)?)?);
            Some(if condition == Eq { a == b } else { a < b || condition == Le && a == b })
        }
        _ if x == y => Some(matches!(condition, Eq | Le)),
        _ => {
            let ((x_least, x_most), (y_least, y_most)) = (range(graph, x), range(graph, y));
            let verdict = |always: bool, never: bool| (always || never).then_some(always);
            match condition {
                Eq => verdict(x_least == y_most && x_most == y_least, x_most < y_least || y_most < x_least),
                Le => verdict(x_most <= y_least, x_least > y_most),
                Below if x_most < 0 && y_least >= 0 => Some(false),
                Below if x_least < 0 || y_least < 0 => None,
                _ => verdict(x_most < y_least, x_least >= y_most),
            }
        }
    }
}

fn same_object(graph: &Graph, x: ValueId, y: ValueId) -> Option<bool> {
    let (a, b) = (&graph.nodes[x], &graph.nodes[y]);
    let distinct = |operation| matches!(operation, Operation::Constant(_) | Operation::New(_) | Operation::NewArray(_));
    let null = graph.as_constant(y) == Some(Constant::Null);
    (x == y || null && a.facts.non_null || distinct(a.operation) && distinct(b.operation)).then_some(x == y)
}

/// The least and the greatest value that an int or long can have, judging by how it was computed.
pub fn range(graph: &Graph, value: ValueId) -> (i64, i64) {
    const INT: (i64, i64) = (i32::MIN as i64, i32::MAX as i64);
    let node = &graph.nodes[value];
    let right = node.inputs.get(1).and_then(|&input| graph.as_integer(input));
    let int = node.kind == Some(Kind::Int);
    match (node.operation, right) {
        (Operation::Constant(constant), _) => constant.integer().map_or(INT, |only| (only, only)),
        (Operation::Compare(_) | Operation::IsSubtype, _) => (0, 1),
        _ if node.facts.boolean => (0, 1),
        _ if let Some(least) = node.facts.least => (least.into(), if int { INT.1 } else { i64::MAX }),
        (Operation::Load(MemoryLocation::LENGTH), _) => (0, INT.1),
        (Operation::Load(MemoryLocation { access: Access::Byte, .. }) | Operation::Unary(UnaryOp::ToByte), _) => {
            (-128, 127)
        }
        (Operation::Load(MemoryLocation { access: Access::Char, .. }) | Operation::Unary(UnaryOp::ToChar), _) => {
            (0, 0xffff)
        }
        (Operation::Load(MemoryLocation { access: Access::Short, .. }) | Operation::Unary(UnaryOp::ToShort), _) => {
            (-0x8000, 0x7fff)
        }
        (Operation::Binary(BinaryOp::And), Some(mask)) if mask >= 0 => (0, mask),
        (Operation::Binary(BinaryOp::Ushr), Some(count)) if int && count & 31 != 0 => (0, 0xffff_ffff >> (count & 31)),
        (Operation::Binary(BinaryOp::Rem), Some(divisor)) if divisor > 0 => (1 - divisor, divisor - 1),
        _ if int => INT,
        _ => (i64::MIN, i64::MAX),
    }
}

/// Whether an int can only be 0 or 1.
pub fn is_boolean(graph: &Graph, value: ValueId) -> bool {
    matches!(range(graph, value), (0.., ..=1))
}

pub fn real(constant: Constant) -> Option<f64> {
    match constant {
        Constant::Float(bits) => Some(f32::from_bits(bits).into()),
        Constant::Double(bits) => Some(f64::from_bits(bits)),
        _ => None,
    }
}

fn from_integer(value: i64, kind: Kind) -> Constant {
    match kind {
        Kind::Int => Constant::Int(value as i32),
        Kind::Float => Constant::Float((value as f32).to_bits()),
        Kind::Double => Constant::Double((value as f64).to_bits()),
        _ => Constant::Long(value),
    }
}

// A NaN's bits depend on the host, and a compilation must not.
pub fn from_real(value: f64, kind: Kind) -> Constant {
    match kind {
        Kind::Int => Constant::Int(value as i32),
        Kind::Long => Constant::Long(value as i64),
        Kind::Float => Constant::Float(if value.is_nan() { 0x7fc0_0000 } else { (value as f32).to_bits() }),
        _ => Constant::Double(if value.is_nan() { 0x7ff8 << 48 } else { value.to_bits() }),
    }
}

/// The algebra of an operation on one value. `kind` is the result's.
fn unary(graph: &mut Graph, op: UnaryOp, x: ValueId, kind: Kind) -> Option<ValueId> {
    if let Some(constant) = graph.as_constant(x) {
        return evaluate_unary(op, constant, kind).map(|result| graph.constant(result));
    }
    let ((least, most), inner) = (range(graph, x), &graph.nodes[x]);
    match op {
        // (byte) x  =>  x, if it fits already
        UnaryOp::ToByte => (least >= -128 && most <= 127).then_some(x),
        // (char) x  =>  x, if it fits already
        UnaryOp::ToChar => (least >= 0 && most <= 0xffff).then_some(x),
        // (short) x  =>  x, if it fits already
        UnaryOp::ToShort => (least >= -0x8000 && most <= 0x7fff).then_some(x),
        // (int) (long) i  =>  i
        UnaryOp::Convert if kind == Kind::Int && inner.kind == Some(Kind::Long) => {
            let widened = inner.operation == Operation::Unary(UnaryOp::Convert);
            widened.then(|| inner.inputs[0]).filter(|&source| graph.kind(source) == Kind::Int)
        }
        _ => None,
    }
}

pub fn evaluate_unary(op: UnaryOp, constant: Constant, kind: Kind) -> Option<Constant> {
    let result = match (op, constant.integer(), real(constant)) {
        (UnaryOp::Negate, Some(a), _) => from_integer(a.wrapping_neg(), kind),
        (UnaryOp::Convert, Some(a), _) => from_integer(a, kind),
        (UnaryOp::ToByte, Some(a), _) => Constant::Int((a as i8).into()),
        (UnaryOp::ToChar, Some(a), _) => Constant::Int((a as u16).into()),
        (UnaryOp::ToShort, Some(a), _) => Constant::Int((a as i16).into()),
        (UnaryOp::Negate, _, Some(a)) => from_real(-a, kind),
        (UnaryOp::Convert, _, Some(a)) => from_real(a, kind),
        (UnaryOp::Abs, _, Some(a)) => from_real(a.abs(), kind),
        (UnaryOp::Sqrt, _, Some(a)) => from_real(a.sqrt(), kind),
        _ => return None,
    };
    Some(result)
}

/// The algebra of an operation on two values. It first puts them in a standard form, which spares it many rules.
fn binary(graph: &mut Graph, op: &mut BinaryOp, inputs: &mut [ValueId], kind: Kind) -> Option<ValueId> {
    use BinaryOp::*;
    if let (Some(a), Some(b)) = (graph.as_constant(inputs[0]), graph.as_constant(inputs[1])) {
        return evaluate(*op, a, b, kind).map(|result| graph.constant(result));
    }
    // NaN and -0.0 break nearly every rule of algebra, so floating point gets none.
    if !matches!(kind, Kind::Int | Kind::Long) {
        return None;
    }
    // 3 + x  =>  x + 3, so that the rules below need look for a constant only on the right
    if matches!(op, Add | Mul | And | Or | Xor) && rank(graph, inputs[0]) > rank(graph, inputs[1]) {
        inputs.swap(0, 1);
    }
    let (x, y) = (inputs[0], inputs[1]);
    let Some(mut right) = graph.as_integer(y) else {
        return match op {
            // x - x  =>  0
            Sub | Xor if x == y => Some(graph.constant(Constant::zero(kind))),
            // x & x  =>  x
            And | Or if x == y => Some(x),
            _ => None,
        };
    };
    // x - 3  =>  x + -3, so that only sums need further rules
    if *op == Sub {
        (*op, right) = (Add, right.wrapping_neg());
        inputs[1] = graph.constant(from_integer(right, kind));
    }
    // (x + 1) + 2  =>  x + 3
    if *op == Add
        && graph.nodes[x].operation == Operation::Binary(Add)
        && let Some(inner) = graph.as_integer(graph.nodes[x].inputs[1])
    {
        right = right.wrapping_add(inner);
        (inputs[0], inputs[1]) = (graph.nodes[x].inputs[0], graph.constant(from_integer(right, kind)));
    }
    let (least, most) = range(graph, x);
    match (*op, right) {
        // x + 0  =>  x
        (Add | Or | Xor | Shl | Shr | Ushr, 0) => Some(inputs[0]),
        // x * 1  =>  x
        (Mul | Div, 1) => Some(x),
        // x & -1  =>  x
        (And, -1) => Some(x),
        // x * 0  =>  0
        (Mul | And, 0) => Some(graph.constant(Constant::zero(kind))),
        // x % 1  =>  0
        (Rem, 1) => Some(graph.constant(Constant::zero(kind))),
        // x & 0xff  =>  x, if it fits already
        (And, 1..) if right & right.wrapping_add(1) == 0 && least >= 0 && most <= right => Some(x),
        _ => None,
    }
}

pub fn evaluate(op: BinaryOp, a: Constant, b: Constant, kind: Kind) -> Option<Constant> {
    use BinaryOp::*;
    // A double has over twice a float's digits, so rounding to double and then to float equals rounding once.
    if let (Some(a), Some(b)) = (real(a), real(b)) {
        let result = match op {
            Add => a + b,
            Sub => a - b,
            Mul => a * b,
            Div => a / b,
            _ => return None,
        };
        return Some(from_real(result, kind));
    }
    let (a, b) = (a.integer()?, b.integer()?);
    let (count, unsigned) = if kind == Kind::Int { (b & 31, u64::from(a as u32)) } else { (b & 63, a as u64) };
    let result = match op {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        Div if b != 0 => a.wrapping_div(b),
        Rem if b != 0 => a.wrapping_rem(b),
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Shl => a << count,
        Shr => a >> count,
        Ushr => (unsigned >> count) as i64,
        Div | Rem | Min | Max => return None,
    };
    Some(from_integer(result, kind))
}

fn immutable(graph: &mut Graph, known: Knowledge, place: MemoryLocation, base: ValueId) -> Option<ValueId> {
    let node = &graph.nodes[base];
    let word = match (place, node.operation) {
        // length(new int[n])  =>  n
        (MemoryLocation::LENGTH, Operation::NewArray(_) | Operation::NewMultiArray(_)) => return Some(node.inputs[0]),
        (MemoryLocation::LENGTH, Operation::Constant(Constant::Object(index))) => {
            known.array_length(graph.objects[index as usize])?
        }
        (MemoryLocation::CLASS, _) if node.facts.exact => known.record(node.facts.class?),
        (MemoryLocation { access: Access::Int, .. }, Operation::Constant(Constant::Int(record))) => {
            known.record_word(record, place.offset)?
        }
        _ => return None,
    };
    Some(graph.int(word))
}

fn is_subtype(graph: &Graph, known: Knowledge, sub: ValueId, sup: ValueId) -> Option<bool> {
    if sub == sup {
        return Some(true);
    }
    let wanted = known.class_of_record(graph.as_int(sup)?)?;
    if let Some(record) = graph.as_int(sub) {
        return Some(known.is_subtype(known.class_of_record(record)?, wanted));
    }
    let node = &graph.nodes[sub];
    let object = (node.operation == Operation::Load(MemoryLocation::CLASS)).then(|| graph.nodes[node.inputs[0]].facts);
    known.is_instance_by(object?, wanted)
}
