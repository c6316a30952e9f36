//! What each instruction asks of the frame, and what it leaves there.

use super::frame::BAD_OPERAND;
use super::types::{OBJECT, Type};
use super::{Hierarchy, Verified, Verifier};
use crate::classfile::{Constant, CpIndex, FieldType, Instruction, Kind, Op, descriptor};

const MAX_DIMENSIONS: usize = 255;

impl<H: Hierarchy> Verifier<'_, H> {
    /// Moves the frame from before an instruction to after it. Where control goes is the driver's business.
    pub(super) fn execute(&mut self, instruction: &Instruction) -> Verified<(), H> {
        self.take_operands(&instruction.op)?;
        match instruction.pushes.and_then(Type::primitive) {
            Some(result) => self.push(result),
            None => Ok(()),
        }
    }

    /// Pushes the result too if it is a reference, since only then does the instruction's kind not say enough.
    fn take_operands(&mut self, op: &Op) -> Verified<(), H> {
        match *op {
            Op::Nop | Op::Goto(_) | Op::Ret(_) => Ok(()),
            Op::ConstInt(_) | Op::ConstLong(_) | Op::ConstFloat(_) | Op::ConstDouble(_) => Ok(()),
            Op::ConstNull => self.push(Type::Null),
            Op::Ldc(index, _) => self.constant(index),
            Op::Load(kind, slot) => self.local(kind, slot).and_then(|value| self.push_if_reference(value)),
            Op::Store(kind, slot) => {
                let address = self.frame.stack.pop_if(|top| *top == Type::ReturnAddress && kind == Kind::Reference);
                let value = address.map_or_else(|| self.pop_kind(kind), Ok)?;
                self.frame.set_local(slot, value);
                Ok(())
            }
            Op::Increment(slot, _) => self.local(Kind::Int, slot).map(drop),
            Op::ArrayLoad(element) => {
                self.pop(Type::Int)?;
                self.pop_array(Some(element)).and_then(|element| self.push_if_reference(element))
            }
            Op::ArrayStore(element) => {
                let value = Type::primitive(element.kind()).unwrap_or_else(|| self.object(OBJECT));
                self.pop(value)?;
                self.pop(Type::Int)?;
                self.pop_array(Some(element)).map(drop)
            }
            Op::ArrayLength => self.pop_array(None).map(drop),
            Op::Stack(op) => self.shuffle(op),
            Op::Binary(kind, op) => self.pop_kinds(&[if op.is_shift() { Kind::Int } else { kind }, kind]),
            Op::Compare(kind, _) => self.pop_kinds(&[kind, kind]),
            Op::Negate(kind) | Op::Convert(kind, _) => self.pop_kinds(&[kind]),
            Op::IfZero(..) | Op::Switch(_) => self.pop_kinds(&[Kind::Int]),
            Op::IfInts(..) => self.pop_kinds(&[Kind::Int; 2]),
            Op::IfNull(..) | Op::MonitorEnter | Op::MonitorExit => self.pop_kinds(&[Kind::Reference]),
            Op::IfRefs(..) => self.pop_kinds(&[Kind::Reference; 2]),
            Op::Jsr(_) => self.push(Type::ReturnAddress),
            Op::Return(kind) => self.leave(kind),
            Op::GetStatic(..) | Op::PutStatic(..) | Op::GetField(..) | Op::PutField(..) => self.access_field(op),
            Op::Invoke(kind, index) => self.invoke(kind, index),
            Op::New(class) => {
                self.require(!self.class_at(class).starts_with('['), "Illegal use of new")?;
                // An earlier object from this same instruction must not be taken for the one constructed next.
                self.charge(self.frame.size())?;
                self.frame.replace(Type::Uninitialized(self.bci), Type::Top);
                self.push(Type::Uninitialized(self.bci))
            }
            Op::NewArray(element) => self.new_array(&format!("[{}", element.letter()), 1),
            Op::NewObjectArray(class) => self.new_array(&format!("[{}", descriptor::of_class(self.class_at(class))), 1),
            Op::NewMultiArray(class, lengths) => self.new_array(self.class_at(class), lengths),
            Op::Throw => self.pop_instance_of("java/lang/Throwable").map(drop),
            Op::CheckCast(class) => {
                self.pop_instance_of(OBJECT).and_then(|_| self.push_instance_of(self.class_at(class)))
            }
            Op::InstanceOf(_) => self.pop_instance_of(OBJECT).map(drop),
        }
    }

    fn pop_kinds(&mut self, kinds: &[Kind]) -> Verified<(), H> {
        for &kind in kinds {
            self.pop_kind(kind)?;
        }
        Ok(())
    }

    fn push_instance_of(&mut self, class: &str) -> Verified<(), H> {
        let object = self.object(class);
        self.push(object)
    }

    fn push_if_reference(&mut self, value: Type) -> Verified<(), H> {
        if value.is_reference() { self.push(value) } else { Ok(()) }
    }

    /// Pushes a value of this descriptor, unless it is primitive or void.
    pub(super) fn push_result(&mut self, result: &str) -> Verified<(), H> {
        descriptor::class_name(result).map_or(Ok(()), |class| self.push_instance_of(class))
    }

    fn constant(&mut self, index: CpIndex) -> Verified<(), H> {
        let pool = &self.class.pool;
        match pool.get(index) {
            Constant::String { .. } => self.push_instance_of("java/lang/String"),
            Constant::Class { .. } => {
                self.require(self.class.version.major >= 49, "Illegal type at constant pool entry")?;
                self.push_instance_of("java/lang/Class")
            }
            Constant::MethodType { .. } => self.push_instance_of("java/lang/invoke/MethodType"),
            Constant::MethodHandle { .. } => self.push_instance_of("java/lang/invoke/MethodHandle"),
            _ => self.push_result(pool.descriptor(index)),
        }
    }

    /// Pops an array of these elements, or of any, and returns the type of an element.
    fn pop_array(&mut self, wanted: Option<FieldType>) -> Verified<Type, H> {
        let array = self.pop_any()?;
        if array == Type::Null {
            return Ok(wanted.and_then(|wanted| Type::primitive(wanted.kind())).unwrap_or(Type::Null));
        }
        let fits = |element: &&str| match FieldType::of(element) {
            Some(FieldType::Boolean) => wanted.is_none_or(|wanted| wanted == FieldType::Byte),
            found => wanted.is_none() || wanted == found,
        };
        match self.name_of(array).and_then(|name| name.strip_prefix('[')).filter(fits).map(str::to_owned) {
            Some(element) => Ok(self.described(&element)),
            None => {
                let wanted = wanted.map_or("an array".into(), |wanted| format!("an array of {}", wanted.name()));
                Err(self.bad_operand(BAD_OPERAND, array, &wanted))
            }
        }
    }

    fn new_array(&mut self, class: &str, lengths: u8) -> Verified<(), H> {
        let dimensions = class.len() - class.trim_start_matches('[').len();
        self.require(dimensions <= MAX_DIMENSIONS, "Array with too many dimensions")?;
        for _ in 0..lengths {
            self.pop(Type::Int)?;
        }
        self.push_instance_of(class)
    }

    fn leave(&mut self, kind: Option<Kind>) -> Verified<(), H> {
        let result = descriptor::result(&self.method.descriptor);
        let Some(kind) = kind else {
            self.require(result == "V", "Method expects a return value")?;
            return self.require(!self.frame.awaits_super, "Constructor must call super() or this() before return");
        };
        let found = self.pop_kind(kind)?;
        self.require(result != "V", "Method does not expect a return value")?;
        let wanted = self.described(result);
        self.expect("Bad return type", found, wanted).map(drop)
    }
}
