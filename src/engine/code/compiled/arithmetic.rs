//! What the IR's arithmetic means. Each function is inlined, so that a constant operation leaves one instruction.

use crate::classfile::Kind;
use crate::compiler::ir::{BinaryOp, Condition, UnaryOp};
use crate::heap::Value;

macro_rules! integer_operation {
    ($op:expr, $x:expr, $y:expr, $unsigned:ty) => {
        match $op {
            BinaryOp::Add => $x.wrapping_add($y),
            BinaryOp::Sub => $x.wrapping_sub($y),
            BinaryOp::Mul => $x.wrapping_mul($y),
            BinaryOp::Div => $x.wrapping_div($y),
            BinaryOp::Rem => $x.wrapping_rem($y),
            BinaryOp::And => $x & $y,
            BinaryOp::Or => $x | $y,
            BinaryOp::Xor => $x ^ $y,
            BinaryOp::Shl => $x.wrapping_shl($y as u32),
            BinaryOp::Shr => $x.wrapping_shr($y as u32),
            BinaryOp::Ushr => ($x as $unsigned).wrapping_shr($y as u32) as _,
            BinaryOp::Min => $x.min($y),
            BinaryOp::Max => $x.max($y),
        }
    };
}

macro_rules! floating_operation {
    ($op:expr, $x:expr, $y:expr) => {
        match $op {
            BinaryOp::Add => $x + $y,
            BinaryOp::Sub => $x - $y,
            BinaryOp::Mul => $x * $y,
            BinaryOp::Div => $x / $y,
            BinaryOp::Rem => $x % $y,
            // Java's minimum is NaN if either is, and puts -0.0 below 0.0, as the total order does.
            BinaryOp::Min | BinaryOp::Max if $x.is_nan() || $y.is_nan() => $x + $y,
            BinaryOp::Min => std::cmp::min_by($x, $y, |x, y| x.total_cmp(y)),
            BinaryOp::Max => std::cmp::max_by($x, $y, |x, y| x.total_cmp(y)),
            _ => unreachable!("{:?} takes integers", $op),
        }
    };
}

#[inline(always)]
pub fn binary(op: BinaryOp, kind: Kind, x: Value, y: Value) -> Value {
    match kind {
        Kind::Int | Kind::Reference => Value::from(integer_operation!(op, x.int(), y.int(), u32)),
        Kind::Long => Value::from(integer_operation!(op, x.long(), y.long(), u64)),
        Kind::Float => Value::from(floating_operation!(op, x.float(), y.float())),
        Kind::Double => Value::from(floating_operation!(op, x.double(), y.double())),
    }
}

pub fn unary(op: UnaryOp, from: Kind, to: Kind, x: Value) -> Value {
    let count = |of_int: fn(i32) -> u32, of_long: fn(i64) -> u32| {
        Value::from(if from == Kind::Long { of_long(x.long()) } else { of_int(x.int()) } as i32)
    };
    let real = |of_float: fn(f32) -> f32, of_double: fn(f64) -> f64| match from {
        Kind::Float => Value::from(of_float(x.float())),
        _ => Value::from(of_double(x.double())),
    };
    match (op, from) {
        (UnaryOp::Negate, Kind::Int | Kind::Long) => binary(BinaryOp::Sub, from, Value(0), x),
        (UnaryOp::Negate, _) => real(|x| -x, |x| -x),
        (UnaryOp::Convert, Kind::Int | Kind::Reference) => from_integer(x.int().into(), to),
        (UnaryOp::Convert, Kind::Long) => from_integer(x.long(), to),
        (UnaryOp::Convert, Kind::Float) => from_real(x.float().into(), to),
        (UnaryOp::Convert, Kind::Double) => from_real(x.double(), to),
        (UnaryOp::Reinterpret, Kind::Float) if x.float().is_nan() => Value(0x7fc0_0000),
        (UnaryOp::Reinterpret, Kind::Double) if x.double().is_nan() => Value(0x7ff8 << 48),
        (UnaryOp::Reinterpret, _) => tidy(to, x),
        (UnaryOp::ToByte, _) => Value::from(i32::from(x.int() as i8)),
        (UnaryOp::ToChar, _) => Value::from(i32::from(x.int() as u16)),
        (UnaryOp::ToShort, _) => Value::from(i32::from(x.int() as i16)),
        (UnaryOp::Abs, _) => real(f32::abs, f64::abs),
        (UnaryOp::Sqrt, _) => real(f32::sqrt, f64::sqrt),
        (UnaryOp::Floor, _) => real(f32::floor, f64::floor),
        (UnaryOp::Ceil, _) => real(f32::ceil, f64::ceil),
        (UnaryOp::Rint, _) => real(f32::round_ties_even, f64::round_ties_even),
        (UnaryOp::LeadingZeros, _) => count(i32::leading_zeros, i64::leading_zeros),
        (UnaryOp::TrailingZeros, _) => count(i32::trailing_zeros, i64::trailing_zeros),
        (UnaryOp::BitCount, _) => count(i32::count_ones, i64::count_ones),
    }
}

fn from_integer(x: i64, to: Kind) -> Value {
    match to {
        Kind::Float => Value::from(x as f32),
        Kind::Double => Value::from(x as f64),
        _ => tidy(to, Value::from(x)),
    }
}

/// Rust's casts saturate and turn NaN into 0, exactly as Java's do.
fn from_real(x: f64, to: Kind) -> Value {
    match to {
        Kind::Int | Kind::Reference => Value::from(x as i32),
        Kind::Long => Value::from(x as i64),
        Kind::Float => Value::from(x as f32),
        Kind::Double => Value::from(x),
    }
}

/// Gives a narrow value the one high half that it has in compiled frames, so that both back ends write equal words.
#[inline(always)]
pub fn tidy(kind: Kind, x: Value) -> Value {
    match kind {
        Kind::Int => Value::from(x.int()),
        Kind::Float | Kind::Reference => Value(x.0 & u64::from(u32::MAX)),
        Kind::Long | Kind::Double => x,
    }
}

/// A condition at one kind, arranged so that testing it takes no second dispatch on ints and references.
#[derive(Clone, Copy, Debug)]
pub struct Test {
    kind: Kind,
    /// The relations of which one must hold, or, if `negated`, none may.
    relations: u8,
    negated: bool,
}

const EQUAL: u8 = 1;
const LESS: u8 = 2;
const BELOW: u8 = 4;

impl Test {
    pub fn new(condition: Condition, kind: Kind) -> Test {
        let relations = match condition {
            Condition::Eq | Condition::Ne => EQUAL,
            Condition::Lt | Condition::NotLt => LESS,
            Condition::Le | Condition::NotLe => LESS | EQUAL,
            Condition::Below | Condition::NotBelow => BELOW,
        };
        let negated = matches!(condition, Condition::Ne | Condition::NotLt | Condition::NotLe | Condition::NotBelow);
        Test { kind, relations, negated }
    }

    #[inline(always)]
    pub fn holds(self, x: Value, y: Value) -> bool {
        let (equal, less, below) = match self.kind {
            Kind::Int | Kind::Reference => (x.int() == y.int(), x.int() < y.int(), (x.0 as u32) < y.0 as u32),
            Kind::Long => (x == y, x.long() < y.long(), x.0 < y.0),
            Kind::Float => (x.float() == y.float(), x.float() < y.float(), false),
            Kind::Double => (x.double() == y.double(), x.double() < y.double(), false),
        };
        let found = (u8::from(equal) * EQUAL) | (u8::from(less) * LESS) | (u8::from(below) * BELOW);
        (found & self.relations != 0) != self.negated
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn division_by_minus_one_wraps() {
        assert_eq!(binary(BinaryOp::Div, Kind::Int, i32::MIN.into(), (-1).into()).int(), i32::MIN);
        assert_eq!(binary(BinaryOp::Rem, Kind::Long, i64::MIN.into(), (-1i64).into()).long(), 0);
    }

    #[test]
    fn minimum_orders_the_zeros_and_keeps_nan() {
        assert_eq!(binary(BinaryOp::Min, Kind::Double, 0.0.into(), (-0.0).into()), Value::from(-0.0));
        assert!(binary(BinaryOp::Max, Kind::Float, 1f32.into(), f32::NAN.into()).float().is_nan());
    }

    #[test]
    fn only_negated_conditions_hold_of_nan() {
        let holds = |condition| Test::new(condition, Kind::Double).holds(f64::NAN.into(), 1.0.into());
        assert!([Condition::Eq, Condition::Lt, Condition::Le].into_iter().all(|c| !holds(c) && holds(c.negated())));
    }
}
