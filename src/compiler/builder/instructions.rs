//! What each bytecode becomes.

use super::{Builder, EarlyExit, Parsed};
use crate::classfile::{BinOp, FieldType, Instruction, Kind, Op};
use crate::compiler::Refusal;
use crate::compiler::ir::{BinaryOp, Condition, Constant, Failure, MemoryLocation, Operation, ResumeMode, Terminator};
use crate::compiler::ir::{Protections, UnaryOp, ValueId};
use crate::compiler::passes::fold::{self, Test};
use crate::events::{TrapAction, TrapReason};
use crate::runtime::{MethodId, Resolved};
use smallvec::SmallVec;

/// An instruction's operands, deepest first.
pub(super) type Operands = SmallVec<[ValueId; 8]>;

impl Builder<'_, '_> {
    pub(super) fn parse_step(&mut self) -> Parsed {
        let plan = self.scope.plan.clone();
        let instructions = plan.body.flow.instructions(plan.block(self.scope.step));
        for (index, instruction) in instructions.iter().enumerate() {
            (self.scope.bci, self.scope.pops, self.scope.before) = (instruction.bci, instruction.pops.into(), None);
            if let Op::Stack(shuffle) = instruction.op {
                shuffle.apply(&mut self.here.frame.operands);
                continue;
            }
            let stack = &self.here.frame.operands;
            let operands: Operands = stack[stack.len() - self.scope.pops..].iter().flatten().copied().collect();
            // `lcmp; iflt` is one test, and its -1, 0 or 1 is never made.
            if let Op::Compare(_, if_unordered) = instruction.op
                && let Some(&Instruction { op: Op::IfZero(condition, _), bci, .. }) = instructions.get(index + 1)
            {
                return self.compare_and_branch(condition, operands[0], operands[1], if_unordered, bci);
            }
            let result = self.instruction(instruction, &operands)?;
            self.here.frame.pop(instruction.pops.into());
            if let Some((value, kind)) = result.zip(instruction.pushes) {
                self.here.frame.push(value, kind);
            }
        }
        self.go_to(self.scope.block().successors[0])
    }

    fn instruction(&mut self, instruction: &Instruction, operands: &[ValueId]) -> Parsed<Option<ValueId>> {
        let (known, holder) = (self.known, self.known.classes.method(self.scope.method).class);
        let nothing = |parsed: Parsed| parsed.map(|()| None);
        Ok(Some(match (&instruction.op, operands) {
            (Op::Nop | Op::Goto(_), _) => return Ok(None),
            (Op::ConstNull, _) => self.null(),
            (&Op::ConstInt(value), _) => self.graph.int(value),
            (&Op::ConstLong(value), _) => self.graph.constant(Constant::Long(value)),
            (Op::ConstFloat(value), _) => self.graph.constant(Constant::Float(value.to_bits())),
            (Op::ConstDouble(value), _) => self.graph.constant(Constant::Double(value.to_bits())),
            (&Op::Ldc(index, kind), _) => match self.require(known.resolved_constant(holder, index))? {
                Resolved::Object(cell) => self.object(known.heap.root(cell)),
                Resolved::Primitive(value) => self.constant(kind, value),
                _ => return self.require(None),
            },
            (&Op::Load(_, slot), _) => self.local(slot)?,
            (&Op::Store(_, slot), &[value]) => {
                self.assign(slot, value, instruction.next);
                return Ok(None);
            }
            (&Op::Increment(slot, amount), _) => {
                let inputs = [self.local(slot)?, self.graph.int(amount.into())];
                let sum = self.binary(BinaryOp::Add, inputs);
                self.assign(slot, sum, instruction.next);
                return Ok(None);
            }
            (&Op::Binary(kind, op), &[x, y]) => self.arithmetic(kind, op, x, y)?,
            (&Op::Negate(kind), &[x]) => self.unary(UnaryOp::Negate, x, kind),
            (&Op::Convert(_, to @ (FieldType::Byte | FieldType::Char | FieldType::Short)), &[x]) => self.narrow(x, to),
            (&Op::Convert(_, to), &[x]) => self.unary(UnaryOp::Convert, x, to.kind()),
            (&Op::Compare(_, if_unordered), &[x, y]) => self.three_way_comparison(x, y, if_unordered),
            (&Op::IfZero(condition, _) | &Op::IfNull(condition, _), &[x]) => {
                let zero = self.graph.constant(Constant::zero(self.graph.kind(x)));
                return nothing(self.compare_and_branch(condition, x, zero, 0, instruction.bci));
            }
            (&Op::IfInts(condition, _) | &Op::IfRefs(condition, _), &[x, y]) => {
                return nothing(self.compare_and_branch(condition, x, y, 0, instruction.bci));
            }
            (Op::Switch(switch), &[key]) => return nothing(self.switch(switch, key)),
            (Op::Return(_), result) => return nothing(self.leave(result.first().copied())),
            (&Op::ArrayLoad(element), &[array, index]) => self.load_element(element, array, index)?,
            (&Op::ArrayStore(element), &[array, index, value]) => {
                return nothing(self.store_element(element, array, index, value));
            }
            (Op::ArrayLength, &[array]) => {
                self.null_check(array)?;
                self.compute(Operation::Load(MemoryLocation::LENGTH), [array], Kind::Int)
            }
            (&Op::GetStatic(index, _) | &Op::GetField(index, _), object) => self.get(index, object.first().copied())?,
            (&Op::PutStatic(index, _), &[value]) => return nothing(self.put(index, None, value)),
            (&Op::PutField(index, _), &[object, value]) => return nothing(self.put(index, Some(object), value)),
            (&Op::Invoke(kind, index), arguments) => return self.invoke(instruction, kind, index, arguments),
            (&Op::New(index), _) => {
                let class = known.resolved_class(holder, index).filter(|&class| known.classes[class].is_concrete());
                let class = self.require(class)?;
                self.require_initialized(class)?;
                self.allocate(Operation::New(class), class, &[])?
            }
            (&Op::NewArray(element), length) => {
                let class = known.classes.primitive_array(element);
                self.allocate(Operation::NewArray(class), class, length)?
            }
            (&Op::NewObjectArray(index), length) => {
                let class = self.require(known.resolved_class(holder, index).and_then(|it| known.classes[it].array))?;
                self.allocate(Operation::NewArray(class), class, length)?
            }
            (&Op::NewMultiArray(index, _), lengths) => {
                let class = self.require(known.resolved_class(holder, index))?;
                self.allocate(Operation::NewMultiArray(class), class, lengths)?
            }
            (&Op::CheckCast(index), &[object]) => self.check_cast(object, known.resolved_class(holder, index))?,
            (&Op::InstanceOf(index), &[object]) => self.instance_of(object, known.resolved_class(holder, index))?,
            (Op::Throw, &[exception]) => {
                self.null_check(exception)?;
                return nothing(self.throw(exception, true));
            }
            (Op::MonitorEnter, &[object]) => {
                self.null_check(object)?;
                self.stopping(Operation::Lock, &[object], None, ResumeMode::Reexecute);
                self.here.frame.monitors.push(object);
                return Ok(None);
            }
            (Op::MonitorExit, &[object]) => return nothing(self.exit_monitor(object)),
            _ => return self.refuse(Refusal::Malformed),
        }))
    }

    fn local(&self, slot: u16) -> Parsed<ValueId> {
        self.here.frame.locals[usize::from(slot)].map_or_else(|| self.refuse(Refusal::Malformed), Ok)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, x: ValueId, kind: Kind) -> ValueId {
        self.compute(Operation::Unary(op), [x], kind)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, inputs: [ValueId; 2]) -> ValueId {
        self.compute(Operation::Binary(op), inputs, self.graph.kind(inputs[0]))
    }

    pub(super) fn select(&mut self, test: Test, then: ValueId, otherwise: ValueId) -> ValueId {
        match self.decide(fold::canonical(&self.graph, test)) {
            Some(holds) => [otherwise, then][usize::from(holds)],
            None => self.compute(Operation::Select(test.0), [test.1, test.2, then, otherwise], self.graph.kind(then)),
        }
    }

    /// Cuts a value down to what a field, element or result of this type can hold.
    pub(super) fn narrow(&mut self, value: ValueId, to: FieldType) -> ValueId {
        match to {
            FieldType::Boolean => {
                let one = self.graph.int(1);
                self.binary(BinaryOp::And, [value, one])
            }
            FieldType::Byte => self.unary(UnaryOp::ToByte, value, Kind::Int),
            FieldType::Char => self.unary(UnaryOp::ToChar, value, Kind::Int),
            FieldType::Short => self.unary(UnaryOp::ToShort, value, Kind::Int),
            _ => value,
        }
    }

    fn arithmetic(&mut self, kind: Kind, op: BinOp, x: ValueId, y: ValueId) -> Parsed<ValueId> {
        let mut not_zero = Protections::default();
        if matches!(op, BinOp::Div | BinOp::Rem) && !kind.is_floating() {
            let zero = self.graph.constant(Constant::zero(kind));
            not_zero = self.check(Test(Condition::Ne, y, zero), TrapReason::Div0Check, Failure::DivisionByZero, &[])?;
        }
        Ok(self.compute_checked(Operation::Binary(binary_op(op)), &mut [x, y], kind, &not_zero))
    }

    fn three_way_comparison(&mut self, x: ValueId, y: ValueId, if_unordered: i8) -> ValueId {
        let (low, high, sign) = if if_unordered < 0 { (y, x, -1) } else { (x, y, 1) };
        let [less, equal, otherwise] = [-sign, 0, sign].map(|result| self.graph.int(result));
        let not_less = self.select(Test(Condition::Eq, x, y), equal, otherwise);
        self.select(Test(Condition::Lt, low, high), less, not_less)
    }

    /// The object that a method locks while it runs, if it is synchronized.
    pub(super) fn method_lock(&mut self, method: MethodId, arguments: &[ValueId]) -> Option<ValueId> {
        let record = *self.known.classes.method(method);
        record
            .flags
            .is_synchronized()
            .then(|| if record.flags.is_static() { self.object(self.known.mirror(record.class)) } else { arguments[0] })
    }

    pub(super) fn is_synchronized(&self) -> bool {
        self.known.classes.method(self.scope.method).flags.is_synchronized()
    }

    fn exit_monitor(&mut self, object: ValueId) -> Parsed {
        let explicit = self.here.frame.monitors.get(usize::from(self.is_synchronized())..);
        let Some(&newest) = explicit.and_then(<[_]>::last) else { return self.refuse(Refusal::UnbalancedLocks) };
        // After OSR the monitor and javac's copy of it are separate values. Otherwise this folds away.
        self.guard(Test(Condition::Eq, object, newest), TrapReason::Unhandled, TrapAction::MakeNotCompilable)?;
        self.append(Operation::Unlock, &[newest], None);
        self.here.frame.monitors.pop();
        Ok(())
    }

    /// Releases a synchronized method's lock, which must be the only one left.
    pub(super) fn release_method_lock(&mut self) -> Parsed {
        match (self.is_synchronized(), &self.here.frame.monitors[..]) {
            (false, []) => {}
            (true, &[object]) => _ = self.append(Operation::Unlock, &[object], None),
            _ => return self.refuse(Refusal::UnbalancedLocks),
        }
        Ok(())
    }

    fn leave(&mut self, result: Option<ValueId>) -> Parsed {
        let declared = self.known.classes.method_info(self.scope.method).signature.result;
        let result = result.zip(declared).map(|(value, declared)| self.narrow(value, declared));
        self.release_method_lock()?;
        if self.callers.is_empty() {
            self.end(Terminator::Return(result));
        } else {
            // If there are several returns, each becomes a jump to where the caller goes on.
            self.set_exit_origin(Some(self.origin()));
            let path = self.take_path_with(result);
            self.scope.returns.push(path);
        }
        Err(EarlyExit::PathEnds)
    }
}

pub(super) fn binary_op(op: BinOp) -> BinaryOp {
    match op {
        BinOp::Add => BinaryOp::Add,
        BinOp::Sub => BinaryOp::Sub,
        BinOp::Mul => BinaryOp::Mul,
        BinOp::Div => BinaryOp::Div,
        BinOp::Rem => BinaryOp::Rem,
        BinOp::Shl => BinaryOp::Shl,
        BinOp::Shr => BinaryOp::Shr,
        BinOp::Ushr => BinaryOp::Ushr,
        BinOp::And => BinaryOp::And,
        BinOp::Or => BinaryOp::Or,
        BinOp::Xor => BinaryOp::Xor,
    }
}
