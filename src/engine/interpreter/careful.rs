//! What the dispatch loop leaves undone: instructions that throw, wait for a lock, or find the nursery full.

use super::Opcode::*;
use super::dispatch::{Dispatch, Exit};
use super::locks::unbalanced;
use super::{Instruction, Opcode};
use crate::classfile::{self, Kind, Op, decode_at};
use crate::engine::run::Next;
use crate::engine::{Machine, emitted};
use crate::frames::{Addr, Slot, Words};
use crate::heap::{Cell, Ref, Value};
use crate::runtime::{Attempt, Interrupt, NativeState};
use smallvec::SmallVec;

impl Machine<'_> {
    /// Runs the youngest frame, and whatever it calls, for as long as the dispatch loop can.
    pub(in crate::engine) fn interpret(&mut self) -> Attempt<Next> {
        self.collect_if_due(&mut Next::Run)?;
        if self.engine.single_step && self.stops_at_bytecode()? {
            return Ok(Next::Run);
        }
        self.engine.quick_limit = self.engine.stack_limit.max(self.engine.stack.floor());
        self.engine.emitted.takes_calls = emitted::is_usable(self);
        let exit = self.engine.arch.specialise(Dispatch(self));
        self.settle();
        self.engine.park_at(self.engine.stack.pc());
        match exit {
            Exit::Careful => self.run_carefully(),
            Exit::Call(record) => Ok(self.gather_arguments(self.runtime.heap.method_at(record))),
            Exit::Returned(kind, value) => Ok(Next::Return(kind, value)),
            Exit::Threw(exception) => {
                self.engine.clear_used_operands();
                Ok(Next::Throw(exception))
            }
            Exit::Unwound(record, frames) => self.take_over_call(self.runtime.heap.method_at(record), frames),
            Exit::Poll => Ok(Next::Poll),
            Exit::BackEdge => Ok(Next::BackEdge),
            Exit::Mark => Ok(Next::Run),
        }
    }

    pub(in crate::engine) fn instruction(&self) -> Instruction {
        Instruction::read(&self.runtime.heap, self.engine.stack.pc())
    }

    pub(in crate::engine) fn bytecode(&self) -> classfile::Instruction {
        let (decoded, point) = self.engine.interpreting();
        let pool = &self.runtime.classes.file(self.runtime.classes.method(decoded.method).class).pool;
        let code = self.runtime.classes.code(decoded.method).expect("only a method with code has such an instruction");
        decode_at(code, pool, point.bci()).expect("the method has been decoded before")
    }

    pub(super) fn address_of(&self, slot: i32) -> Addr {
        self.engine.convention().interpreted_bases(&self.engine.stack).address(Slot(slot))
    }

    fn read(&self, slot: i32, kind: Kind) -> Value {
        self.engine.convention().to_value(kind, self.engine.stack.get(self.address_of(slot)))
    }

    fn object_in(&self, slot: i32) -> Attempt<Ref> {
        self.read(slot, Kind::Reference).reference().non_null().ok_or_else(Interrupt::null_pointer)
    }

    /// Ends the youngest frame's instruction with the result that `next` holds.
    pub(in crate::engine) fn take_result(&mut self, next: &mut Next) -> Attempt<Next> {
        // Collecting comes first: a fused store would make an old value dead sooner than a plain decoding does.
        if self.collection_is_due() {
            self.engine.clear_used_operands();
            self.collect_if_due(next)?;
        }
        if self.engine.single_step {
            self.return_to_plain_decoding()?;
        }
        if let Next::Return(Some(kind), value) = *next {
            let word = self.engine.convention().to_word(kind, value);
            self.engine.stack.set(self.address_of(self.instruction().a), word);
        }
        self.engine.park_at(Instruction::after(self.engine.stack.pc()));
        Ok(Next::Run)
    }

    fn run_carefully(&mut self) -> Attempt<Next> {
        let Instruction { op, a, b, c, .. } = self.instruction();
        let within = |first: Opcode, last: Opcode| (first as u16..=last as u16).contains(&(op as u16));
        let object = match op {
            Unlinked => return self.link(),
            Div | Rem | DivLong | RemLong => return Err(Interrupt::division_by_zero()),
            New => self.runtime.heap.new_instance(Cell(c as u32))?,
            NewArray => {
                self.runtime.new_array(self.runtime.heap.class_at(Cell(c as u32)), self.read(b, Kind::Int).int())?
            }
            NewMultiArray => self.new_multi_array(b)?,
            CheckCast => {
                let from = self.runtime.heap.class_of(self.object_in(b)?);
                return Err(self.runtime.class_cast_error(from, self.runtime.heap.class_at(Cell(c as u32))));
            }
            Throw => return Ok(Next::Throw(self.object_in(b)?)),
            MonitorEnter | LockMethod => return self.lock(self.object_in(b)?),
            LockClass => return self.lock(self.class_lock(self.engine.interpreting().0.method)),
            MonitorExit => return self.object_in(b).and(Err(unbalanced())),
            UnlockMethod => {
                self.release_monitors();
                return Err(unbalanced());
            }
            Native => return self.run_native(None),
            _ if within(ReturnVoid, ReturnDouble) => return Ok(self.leave(b)),
            _ if within(LoadByte, StoreReference) => return Err(self.array_fault(a, self.object_in(b)?, c)),
            InvokeInterface => {
                let receiver = self.runtime.heap.class_of(self.object_in(b)?);
                let interface = self.runtime.heap.class_at(Cell(self.runtime.heap.get(c as u32)));
                return Err(self.runtime.classes.not_implemented_error(receiver, interface));
            }
            InvokeLinker => return Err(self.linker_fault()),
            // Nothing else can fail, except through the object that it works on.
            _ => return Err(Interrupt::null_pointer()),
        };
        Ok(Next::Return(Some(Kind::Reference), object.into()))
    }

    fn array_fault(&self, value: i32, array: Ref, index: i32) -> Interrupt {
        let (index, length) = (self.read(index, Kind::Int).int(), self.runtime.heap.length(array));
        if index as u32 >= length {
            return Interrupt::index_out_of_bounds(index, length as i32);
        }
        self.runtime
            .classes
            .array_store_error(self.runtime.heap.class_of(self.read(value, Kind::Reference).reference()))
    }

    fn new_multi_array(&mut self, first: i32) -> Attempt<Ref> {
        let Op::NewMultiArray(index, dimensions) = self.bytecode().op else { unreachable!("it was decoded from one") };
        let holder = self.runtime.classes.method(self.engine.interpreting().0.method).class;
        let class = self.runtime.resolve_class(self.engine.thread, holder, index)?;
        let lengths: Vec<_> =
            (0..dimensions.into()).map(|depth: i32| self.read(first - 8 * depth, Kind::Int).int()).collect();
        self.runtime.new_multi_array(class, &lengths)
    }

    fn leave(&mut self, result: i32) -> Next {
        let kind = self.result_kind(self.engine.interpreting().0.method);
        let value = kind.map_or(Value::VOID, |kind| self.read(result, kind));
        self.return_from_frame(kind, value)
    }

    pub(in crate::engine) fn run_native(&mut self, resumed: Option<NativeState>) -> Attempt<Next> {
        let decoded = self.engine.interpreting().0;
        let (method, mut local) = (decoded.method, 0);
        let argument = |&kind: &Kind| {
            local += kind.slots();
            self.read(decoded.layout.local(local - kind.slots(), kind).0, kind)
        };
        let arguments: SmallVec<[Value; 8]> = decoded.layout.parameters.iter().map(argument).collect();
        let result = self.call_native(method, &arguments, resumed)?;
        Ok(Next::Return(self.result_kind(method), result))
    }
}
