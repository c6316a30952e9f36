//! `@Pure`: running a call while compiling, when all its arguments are constants.
//!
//! The compiler cannot enter the interpreter, so this is a small one of its own, which only ever reads the heap. It gives
//! up at anything that it cannot do, or that would show: a write, an exception, a lock, a native method, a class that is
//! not ready, or too much work. The call is then compiled like any other, so a pragma that is wrong about a method's
//! effects loses none of them.

use super::Builder;
use super::instructions::binary_op;
use crate::classfile::{FieldType, Instruction, InvokeKind, Kind, Op};
use crate::compiler::bodies::Bodies;
use crate::compiler::ir::{Constant, UnaryOp, ValueId};
use crate::compiler::knowledge::{Constancy, Knowledge};
use crate::compiler::passes::fold::{evaluate, evaluate_unary};
use crate::heap::layout::ELEMENTS_OFFSET;
use crate::heap::{self, Ref};
use crate::runtime::{Linkage, MethodId, Resolved};

/// The bytecodes that one compilation may run in this way. An element of a new array counts as one.
pub(super) const PURE_FUEL: u32 = 2_000_000;
const DEEPEST: u32 = 100;

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Number(Constant),
    /// Null, or an object that exists.
    Object(Ref),
    /// An array from a `@Stable` field, such as a string's bytes. Any other may change after the compilation.
    Stable(Ref),
    /// One of the arrays that the call has made for itself.
    Array(usize),
}

impl Builder<'_, '_> {
    /// The constant that a call returns, if it can be worked out now.
    pub(super) fn run_pure(&mut self, method: MethodId, arguments: &[ValueId]) -> Option<ValueId> {
        let known = |&argument: &ValueId| match self.graph.as_constant(argument)? {
            Constant::Null => None,
            Constant::Object(_) => self.graph.as_object(argument).map(Value::Object),
            number => Some(Value::Number(number)),
        };
        let arguments: Vec<_> = arguments.iter().map(known).collect::<Option<_>>()?;
        let mut run = Run { known: self.known, bodies: self.bodies, fuel: &mut self.pure_fuel, arrays: Vec::new() };
        match run.call(method, &arguments, 0)?? {
            Value::Number(number) => Some(self.graph.constant(number)),
            Value::Object(object) | Value::Stable(object) => Some(self.object(object)),
            Value::Array(_) => None,
        }
    }
}

impl Value {
    fn of(kind: Kind, value: heap::Value) -> Self {
        match kind {
            Kind::Reference => Self::Object(value.reference()),
            _ => Self::Number(super::memory::number(kind, value)),
        }
    }

    fn int(self) -> Option<i32> {
        if let Self::Number(Constant::Int(int)) = self { Some(int) } else { None }
    }

    fn number(self) -> Option<Constant> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    fn object(self) -> Option<Ref> {
        if let Self::Object(object) | Self::Stable(object) = self {
            Some(object).filter(|it| !it.is_null())
        } else {
            None
        }
    }

    /// What tells it from every other value.
    fn identity(self) -> Self {
        self.object().map_or(self, Self::Object)
    }

    /// Unless it is the zero with which a field or an element starts.
    fn if_set(self) -> Option<Self> {
        let is_zero = self.number().is_some_and(|number| number == Constant::zero(number.kind()));
        (!is_zero && self != Self::Object(Ref::NULL)).then_some(self)
    }

    /// As a field, an element or a result of this type holds it.
    fn narrowed(self, to: FieldType) -> Option<Self> {
        let int = match to {
            FieldType::Boolean => self.int()? & 1,
            FieldType::Byte => (self.int()? as i8).into(),
            FieldType::Char => (self.int()? as u16).into(),
            FieldType::Short => (self.int()? as i16).into(),
            _ => return Some(self),
        };
        Some(Self::from(int))
    }
}

impl From<i32> for Value {
    fn from(int: i32) -> Self {
        Self::Number(Constant::Int(int))
    }
}

/// Each of its methods returns `None` to give up.
struct Run<'r, 'a> {
    known: Knowledge<'a>,
    bodies: &'r mut Bodies<'a>,
    fuel: &'r mut u32,
    arrays: Vec<(FieldType, Vec<Value>)>,
}

impl Run<'_, '_> {
    fn call(&mut self, method: MethodId, arguments: &[Value], depth: u32) -> Option<Option<Value>> {
        let (classes, info) = (&self.known.runtime.classes, self.known.runtime.classes.method_info(method));
        if depth > DEEPEST || info.flags.is_synchronized() || !classes.holder(method).is_initialized() {
            return None;
        }
        let body = self.bodies.of(method).ok()?;
        // As in a frame, a long or a double takes two slots, of which the second is empty.
        let push = |slots: &mut Vec<_>, value, kind: Kind| {
            slots.extend([Some(value), None].into_iter().take(kind.slots().into()))
        };
        let (mut locals, mut stack) = (Vec::new(), Vec::new());
        arguments.iter().zip(info.argument_kinds()).for_each(|(&value, kind)| push(&mut locals, value, kind));
        locals.resize(classes.code(method)?.max_locals.into(), None);
        let mut bci = 0;
        loop {
            *self.fuel = self.fuel.checked_sub(1)?;
            let instruction = body.flow.instruction_at(bci)?;
            bci = instruction.next;
            if let Op::Stack(shuffle) = instruction.op {
                shuffle.apply(&mut stack);
                continue;
            }
            let first = stack.len().checked_sub(instruction.pops.into())?;
            let operands: smallvec::SmallVec<[Value; 4]> = stack.drain(first..).flatten().collect();
            let result = match (&instruction.op, &operands[..]) {
                (&Op::Load(_, slot), _) => locals[usize::from(slot)],
                (&Op::Store(_, slot), &[value]) => locals[usize::from(slot)].replace(value),
                (&Op::Increment(slot, amount), _) => {
                    let local = &mut locals[usize::from(slot)];
                    local.replace((*local)?.int()?.wrapping_add(amount.into()).into())
                }
                (Op::Return(_), []) => return Some(None),
                (Op::Return(_), &[value]) => return value.narrowed(info.signature.result?).map(Some),
                (&Op::Invoke(kind, index), arguments) => {
                    let target =
                        self.target(self.known.resolved_call(method, instruction.bci, kind, index)?, kind, arguments)?;
                    self.call(target, arguments, depth + 1)?
                }
                (op, operands) if op.ends_block() => {
                    bci = destination(instruction, operands)?;
                    None
                }
                (op, operands) => Some(self.compute(method, op, operands)?),
            };
            if let Some(kind) = instruction.pushes {
                push(&mut stack, result?, kind);
            }
        }
    }

    fn target(&self, linkage: Linkage, kind: InvokeKind, arguments: &[Value]) -> Option<MethodId> {
        let known = self.known;
        let receiver = if kind.has_receiver() { Some(known.heap.class_of(arguments.first()?.object()?)) } else { None };
        match linkage {
            Linkage::Direct(target) => Some(target),
            Linkage::Virtual { method, .. } | Linkage::Interface { method, .. } => {
                let class = receiver.filter(|&class| known.is_subtype(class, known.classes.method(method).class))?;
                Some(known.classes.select(&known.heap, class, method))
            }
            _ => None,
        }
    }

    /// An instruction that neither jumps nor touches the frame. A store returns what it stored.
    fn compute(&mut self, method: MethodId, op: &Op, operands: &[Value]) -> Option<Value> {
        let known = self.known;
        let number = |result: Option<Constant>| result.map(Value::Number);
        match (op, operands) {
            (Op::ConstNull, _) => Some(Value::Object(Ref::NULL)),
            (&Op::ConstInt(int), _) => Some(int.into()),
            (&Op::ConstLong(long), _) => number(Some(Constant::Long(long))),
            (Op::ConstFloat(float), _) => number(Some(Constant::Float(float.to_bits()))),
            (Op::ConstDouble(double), _) => number(Some(Constant::Double(double.to_bits()))),
            (&Op::Ldc(index, kind), _) => match known.resolved_constant(known.classes.method(method).class, index)? {
                Resolved::Object(cell) => Some(Value::Object(known.heap.root(cell))),
                Resolved::Primitive(value) => Some(Value::of(kind, value)),
                _ => None,
            },
            (&Op::Binary(kind, op), &[x, y]) => number(evaluate(binary_op(op), x.number()?, y.number()?, kind)),
            (&Op::Negate(kind), &[x]) => number(evaluate_unary(UnaryOp::Negate, x.number()?, kind)),
            (&Op::Convert(Kind::Int, to), &[x]) if to.kind() == Kind::Int => x.narrowed(to),
            (&Op::Convert(_, to), &[x]) => number(evaluate_unary(UnaryOp::Convert, x.number()?, to.kind())),
            (&Op::Compare(_, if_unordered), &[x, y]) => {
                let order = match (x.number()?, y.number()?) {
                    (Constant::Long(x), Constant::Long(y)) => x.partial_cmp(&y),
                    (Constant::Float(x), Constant::Float(y)) => f32::from_bits(x).partial_cmp(&f32::from_bits(y)),
                    (Constant::Double(x), Constant::Double(y)) => f64::from_bits(x).partial_cmp(&f64::from_bits(y)),
                    _ => return None,
                };
                Some(order.map_or(if_unordered.into(), |order| order as i32).into())
            }
            (&Op::GetStatic(index, stored) | &Op::GetField(index, stored), object) => {
                let id = known.resolved_field(method, index, object.is_empty(), false)?;
                let field = *known.classes.field(id);
                let address = match object.first() {
                    Some(object) => object.object()?.at(field.offset),
                    None => known.classes[field.class].is_initialized().then_some(field.offset)?,
                };
                // A field that can change would make the result depend on when it was compiled.
                let value = Value::of(stored.kind(), known.heap.load(stored, address));
                match known.constancy(id) {
                    Constancy::Stable if known.dimensions(id) > 0 => value.object().map(Value::Stable),
                    Constancy::Final => Some(value),
                    Constancy::Stable => value.if_set(),
                    _ => (field.flags.is_final() && !object.is_empty()).then_some(value),
                }
            }
            (&Op::NewArray(element), &[length]) => {
                let length = u32::try_from(length.int()?).ok()?;
                *self.fuel = self.fuel.checked_sub(length)?;
                self.arrays.push((element, vec![Value::Number(Constant::zero(element.kind())); length as usize]));
                Some(Value::Array(self.arrays.len() - 1))
            }
            (Op::ArrayLength, &[Value::Array(array)]) => Some((self.arrays[array].1.len() as i32).into()),
            (Op::ArrayLength, &[array]) => known.array_length(array.object()?).map(Value::from),
            (Op::ArrayLoad(_), &[Value::Array(array), index]) => {
                self.arrays[array].1.get(index.int()? as usize).copied()
            }
            (&Op::ArrayLoad(element), &[Value::Stable(array), index]) => {
                let index =
                    index.int().filter(|index| known.array_length(array).is_some_and(|it| (0..it).contains(index)))?;
                let address = array.at(ELEMENTS_OFFSET + index as u32 * element.size());
                Value::of(element.kind(), known.heap.load(element, address)).if_set()
            }
            (Op::ArrayStore(_), &[Value::Array(array), index, value]) => {
                let (element, values) = &mut self.arrays[array];
                *values.get_mut(index.int()? as usize)? = value.narrowed(*element)?;
                Some(value)
            }
            _ => None,
        }
    }
}

/// Where a branch or a switch goes.
fn destination(instruction: &Instruction, operands: &[Value]) -> Option<u32> {
    let (is_taken, target) = match (&instruction.op, operands) {
        (&Op::Goto(target), _) => (true, target),
        (&Op::IfZero(condition, target), &[x]) => (condition.holds(x.int()?, 0), target),
        (&Op::IfInts(condition, target), &[x, y]) => (condition.holds(x.int()?, y.int()?), target),
        (&Op::IfNull(condition, target), &[x]) => (condition.holds(x == Value::Object(Ref::NULL), true), target),
        (&Op::IfRefs(condition, target), &[x, y]) => (condition.holds(x.identity() == y.identity(), true), target),
        (Op::Switch(switch), &[key]) => {
            let case = switch.cases.iter().find(|case| Some(case.0) == key.int());
            (true, case.map_or(switch.default, |case| case.1))
        }
        _ => return None,
    };
    Some(if is_taken { target } else { instruction.next })
}
