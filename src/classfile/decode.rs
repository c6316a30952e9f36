//! From bytes to [`Op`]s. Decoding checks whatever an instruction can get wrong by itself: its opcode, its operands
//! and the sort of constant that it names.

use super::reader::Reader;
use super::{
    Bci, BinOp, Code, CodeError, Condition, Constant, ConstantPool, CpIndex, FieldType, Instruction, InvokeKind, Kind,
    Op, ParseError, Signature, Slot, StackOp, Switch,
};

const WIDE: u8 = 196;

// Families of opcodes run through their variants in these orders.
const KINDS: [Kind; 5] = [Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Reference];
const ELEMENTS: [FieldType; 8] = {
    use FieldType::*;
    [Int, Long, Float, Double, Reference, Byte, Char, Short]
};
const NEW_ARRAY_ELEMENTS: [FieldType; 8] = {
    use FieldType::*;
    [Boolean, Char, Float, Double, Byte, Short, Int, Long]
};
const CONVERSION_RESULTS: [FieldType; 15] = {
    use FieldType::*;
    [Long, Float, Double, Int, Float, Double, Int, Long, Double, Int, Long, Float, Byte, Char, Short]
};
const STACK_OPS: [StackOp; 9] = {
    use StackOp::*;
    [Pop, Pop2, Dup, DupX1, DupX2, Dup2, Dup2X1, Dup2X2, Swap]
};
const ARITHMETIC: [BinOp; 5] = [BinOp::Add, BinOp::Sub, BinOp::Mul, BinOp::Div, BinOp::Rem];
const BITWISE: [BinOp; 6] = [BinOp::Shl, BinOp::Shr, BinOp::Ushr, BinOp::And, BinOp::Or, BinOp::Xor];
const CONDITIONS: [Condition; 6] =
    [Condition::Eq, Condition::Ne, Condition::Lt, Condition::Ge, Condition::Gt, Condition::Le];

/// Every instruction of a method, reachable or not.
pub fn decode(code: &Code, pool: &ConstantPool) -> Result<Vec<Instruction>, CodeError> {
    let mut instructions = Vec::with_capacity(code.bytes.len() / 2 + 1);
    let mut bci = 0;
    while (bci as usize) < code.bytes.len() {
        let instruction = decode_at(code, pool, bci)?;
        bci = instruction.next;
        instructions.push(instruction);
    }
    Ok(instructions)
}

/// The instruction that starts at `bci`.
pub fn decode_at(code: &Code, pool: &ConstantPool, bci: Bci) -> Result<Instruction, CodeError> {
    let reader = Reader::new(code.bytes.get(bci as usize..).unwrap_or(&[]));
    Decoder { reader, code, pool, bci, wide: false }.instruction().map_err(|Fault(cause)| CodeError { bci, cause })
}

struct Fault(&'static str);

const BAD_CONSTANT: Fault = Fault("Illegal type at constant pool entry");

impl From<ParseError> for Fault {
    fn from(_: ParseError) -> Fault {
        Fault("Bad instruction")
    }
}

fn check(holds: bool, cause: &'static str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault(cause)) }
}

struct Decoder<'a> {
    reader: Reader<'a>,
    code: &'a Code,
    pool: &'a ConstantPool,
    bci: Bci,
    wide: bool,
}

impl Decoder<'_> {
    fn instruction(mut self) -> Result<Instruction, Fault> {
        let mut opcode = self.reader.u8()?;
        if opcode == WIDE {
            (opcode, self.wide) = (self.reader.u8()?, true);
            check(matches!(opcode, 21..=25 | 54..=58 | 132 | 169), "Bad wide instruction")?;
        }
        let op = self.op(opcode)?;
        let locals_needed = match op {
            Op::Load(kind, slot) | Op::Store(kind, slot) => u32::from(slot) + u32::from(kind.slots()),
            Op::Increment(slot, _) | Op::Ret(slot) => u32::from(slot) + 1,
            _ => 0,
        };
        check(locals_needed <= self.code.max_locals.into(), "Illegal local variable number")?;
        let (pops, pushes) = stack_effect(&op, self.pool);
        let next = (self.code.bytes.len() - self.reader.rest().len()) as Bci;
        Ok(Instruction { bci: self.bci, next, op, opcode, pops, pushes })
    }

    fn op(&mut self, opcode: u8) -> Result<Op, Fault> {
        let after = |first: u8| usize::from(opcode - first);
        Ok(match opcode {
            0 => Op::Nop,
            1 => Op::ConstNull,
            2..=8 => Op::ConstInt(i32::from(opcode) - 3),
            9..=10 => Op::ConstLong((opcode - 9).into()),
            11..=13 => Op::ConstFloat((opcode - 11).into()),
            14..=15 => Op::ConstDouble((opcode - 14).into()),
            16 => Op::ConstInt((self.reader.u8()? as i8).into()),
            17 => Op::ConstInt((self.reader.u16()? as i16).into()),
            18..=20 => self.constant(opcode)?,
            21..=25 => Op::Load(KINDS[after(21)], self.slot()?),
            26..=45 => Op::Load(KINDS[after(26) / 4], (after(26) % 4) as Slot),
            46..=53 => Op::ArrayLoad(ELEMENTS[after(46)]),
            54..=58 => Op::Store(KINDS[after(54)], self.slot()?),
            59..=78 => Op::Store(KINDS[after(59) / 4], (after(59) % 4) as Slot),
            79..=86 => Op::ArrayStore(ELEMENTS[after(79)]),
            87..=95 => Op::Stack(STACK_OPS[after(87)]),
            96..=115 => Op::Binary(KINDS[after(96) % 4], ARITHMETIC[after(96) / 4]),
            116..=119 => Op::Negate(KINDS[after(116)]),
            120..=131 => Op::Binary(KINDS[after(120) % 2], BITWISE[after(120) / 2]),
            132 if self.wide => Op::Increment(self.slot()?, self.reader.u16()? as i16),
            132 => Op::Increment(self.slot()?, (self.reader.u8()? as i8).into()),
            133..=147 => Op::Convert(KINDS[after(133) / 3 % 4], CONVERSION_RESULTS[after(133)]),
            148 => Op::Compare(Kind::Long, 0),
            149..=152 => Op::Compare(KINDS[2 + after(149) / 2], [-1, 1][after(149) % 2]),
            153..=158 => Op::IfZero(CONDITIONS[after(153)], self.near_target()?),
            159..=164 => Op::IfInts(CONDITIONS[after(159)], self.near_target()?),
            165..=166 => Op::IfRefs(CONDITIONS[after(165)], self.near_target()?),
            167 => Op::Goto(self.near_target()?),
            168 => Op::Jsr(self.near_target()?),
            169 => Op::Ret(self.slot()?),
            170..=171 => Op::Switch(Box::new(self.switch(opcode == 170)?)),
            172..=176 => Op::Return(Some(KINDS[after(172)])),
            177 => Op::Return(None),
            178..=181 => self.field([Op::GetStatic, Op::PutStatic, Op::GetField, Op::PutField][after(178)])?,
            182 => self.invoke(InvokeKind::Virtual)?,
            183 => self.invoke(InvokeKind::Special)?,
            184 => self.invoke(InvokeKind::Static)?,
            185 => self.invoke(InvokeKind::Interface)?,
            186 => self.invoke(InvokeKind::Dynamic)?,
            187 => Op::New(self.class()?),
            188 => {
                let element = NEW_ARRAY_ELEMENTS.get(usize::from(self.reader.u8()?.wrapping_sub(4)));
                Op::NewArray(*element.ok_or(Fault("Illegal primitive array type"))?)
            }
            189 => Op::NewObjectArray(self.class()?),
            190 => Op::ArrayLength,
            191 => Op::Throw,
            192 => Op::CheckCast(self.class()?),
            193 => Op::InstanceOf(self.class()?),
            194 => Op::MonitorEnter,
            195 => Op::MonitorExit,
            197 => {
                let (class, lengths) = (self.class()?, self.reader.u8()?);
                let dimensions = self.pool.class_name(class).bytes().take_while(|&byte| byte == b'[').count();
                check(
                    (1..=dimensions).contains(&usize::from(lengths)),
                    "Illegal dimension in multianewarray instruction",
                )?;
                Op::NewMultiArray(class, lengths)
            }
            198..=199 => Op::IfNull(CONDITIONS[after(198)], self.near_target()?),
            200 => Op::Goto(self.far_target()?),
            201 => Op::Jsr(self.far_target()?),
            _ => return Err(Fault("Bad instruction")),
        })
    }

    fn slot(&mut self) -> Result<Slot, Fault> {
        Ok(if self.wide { self.reader.u16()? } else { self.reader.u8()?.into() })
    }

    fn target(&self, offset: i32) -> Result<Bci, Fault> {
        let target = self.bci.checked_add_signed(offset).filter(|&target| (target as usize) < self.code.bytes.len());
        target.ok_or(Fault("Illegal target of jump or branch"))
    }

    fn near_target(&mut self) -> Result<Bci, Fault> {
        let offset = self.reader.u16()? as i16;
        self.target(offset.into())
    }

    fn far_target(&mut self) -> Result<Bci, Fault> {
        let offset = self.reader.u32()? as i32;
        self.target(offset)
    }

    fn switch(&mut self, is_table: bool) -> Result<Switch, Fault> {
        self.reader.take(3 - self.bci as usize % 4)?;
        let default = self.far_target()?;
        let mut cases = Vec::new();
        if is_table {
            let (low, high) = (self.reader.u32()? as i32, self.reader.u32()? as i32);
            check(low <= high, "low must be less than or equal to high in tableswitch")?;
            for key in low..=high {
                cases.push((key, self.far_target()?));
            }
        } else {
            for _ in 0..self.reader.u32()? {
                cases.push((self.reader.u32()? as i32, self.far_target()?));
            }
            check(cases.is_sorted_by(|earlier, later| earlier.0 < later.0), "Bad lookupswitch instruction")?;
        }
        Ok(Switch { cases, default })
    }

    fn constant(&mut self, opcode: u8) -> Result<Op, Fault> {
        let index = if opcode == 18 { self.reader.u8()?.into() } else { self.reader.u16()? };
        let op = match self.pool.get(index) {
            Constant::Int(value) => Op::ConstInt(value),
            Constant::Long(value) => Op::ConstLong(value),
            Constant::Float(value) => Op::ConstFloat(value),
            Constant::Double(value) => Op::ConstDouble(value),
            Constant::String { .. }
            | Constant::Class { .. }
            | Constant::MethodType { .. }
            | Constant::MethodHandle { .. } => Op::Ldc(index, Kind::Reference),
            Constant::Dynamic { .. } => {
                Op::Ldc(index, FieldType::of(self.pool.descriptor(index)).ok_or(BAD_CONSTANT)?.kind())
            }
            _ => return Err(BAD_CONSTANT),
        };
        let is_wide = stack_effect(&op, self.pool).1.is_some_and(Kind::is_wide);
        if is_wide == (opcode == 20) { Ok(op) } else { Err(BAD_CONSTANT) }
    }

    fn class(&mut self) -> Result<CpIndex, Fault> {
        Some(self.reader.u16()?).filter(|&index| self.pool.is_class(index)).ok_or(BAD_CONSTANT)
    }

    fn field(&mut self, op: fn(CpIndex, FieldType) -> Op) -> Result<Op, Fault> {
        let index = self.reader.u16()?;
        match (self.pool.get(index), FieldType::of(self.pool.descriptor(index))) {
            (Constant::Field { .. }, Some(field_type)) => Ok(op(index, field_type)),
            _ => Err(BAD_CONSTANT),
        }
    }

    fn invoke(&mut self, kind: InvokeKind) -> Result<Op, Fault> {
        use InvokeKind::*;
        let index = self.reader.u16()?;
        match (kind, self.pool.get(index)) {
            (Virtual | Special | Static, Constant::Method { .. })
            | (Special | Static, Constant::InterfaceMethod { .. }) => {}
            (Interface, Constant::InterfaceMethod { .. }) => {
                let (count, zero) = (self.reader.u8()?, self.reader.u8()?);
                let slots = Signature::of(self.pool.descriptor(index)).parameter_slots().saturating_add(1);
                check(slots == u16::from(count), "Inconsistent args count operand in invokeinterface")?;
                check(zero == 0, "Fourth operand byte of invokeinterface must be zero")?;
            }
            (Dynamic, Constant::InvokeDynamic { .. }) => {
                check(self.reader.u16()? == 0, "Third and fourth operand bytes of invokedynamic must be zero")?;
            }
            _ => return Err(BAD_CONSTANT),
        }
        Ok(Op::Invoke(kind, index))
    }
}

/// The slots that an instruction pops and the value that it pushes.
fn stack_effect(op: &Op, pool: &ConstantPool) -> (u16, Option<Kind>) {
    match *op {
        Op::Nop | Op::Increment(..) | Op::Goto(_) | Op::Jsr(_) | Op::Ret(_) | Op::Return(None) => (0, None),
        Op::ConstNull | Op::New(_) => (0, Some(Kind::Reference)),
        Op::ConstInt(_) => (0, Some(Kind::Int)),
        Op::ConstLong(_) => (0, Some(Kind::Long)),
        Op::ConstFloat(_) => (0, Some(Kind::Float)),
        Op::ConstDouble(_) => (0, Some(Kind::Double)),
        Op::Ldc(_, kind) | Op::Load(kind, _) => (0, Some(kind)),
        Op::Store(kind, _) | Op::Return(Some(kind)) => (kind.slots(), None),
        Op::ArrayLoad(element) => (2, Some(element.kind())),
        Op::ArrayStore(element) => (2 + element.kind().slots(), None),
        Op::Stack(op) => (op.shuffle().0 as u16, None),
        Op::Binary(kind, op) if op.is_shift() => (kind.slots() + 1, Some(kind)),
        Op::Binary(kind, _) => (2 * kind.slots(), Some(kind)),
        Op::Negate(kind) => (kind.slots(), Some(kind)),
        Op::Convert(from, to) => (from.slots(), Some(to.kind())),
        Op::Compare(kind, _) => (2 * kind.slots(), Some(Kind::Int)),
        Op::IfZero(..) | Op::IfNull(..) | Op::Switch(_) | Op::Throw | Op::MonitorEnter | Op::MonitorExit => (1, None),
        Op::IfInts(..) | Op::IfRefs(..) => (2, None),
        Op::GetStatic(_, field) => (0, Some(field.kind())),
        Op::PutStatic(_, field) => (field.kind().slots(), None),
        Op::GetField(_, field) => (1, Some(field.kind())),
        Op::PutField(_, field) => (1 + field.kind().slots(), None),
        Op::Invoke(kind, index) => {
            let signature = Signature::of(pool.descriptor(index));
            (signature.parameter_slots().saturating_add(kind.has_receiver().into()), signature.result_kind())
        }
        Op::NewArray(_) | Op::NewObjectArray(_) | Op::CheckCast(_) => (1, Some(Kind::Reference)),
        Op::NewMultiArray(_, lengths) => (lengths.into(), Some(Kind::Reference)),
        Op::ArrayLength | Op::InstanceOf(_) => (1, Some(Kind::Int)),
    }
}
