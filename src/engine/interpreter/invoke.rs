//! The interpreter's calls to leaves, to method handles, and to methods that it cannot enter by itself.

use super::dispatch::Exit;
use super::select::LINKERS;
use super::{Instruction, Opcode};
use crate::classfile::Kind;
use crate::engine::Machine;
use crate::engine::emitted::{self, Outcome};
use crate::engine::methods::Outline;
use crate::engine::run::Next;
use crate::events::{EventBody, HandleCallEvent};
use crate::frames::{Addr, Convention, Words};
use crate::heap::{Cell, Ref, Value};
use crate::runtime::{Attempt, Interrupt, MethodId};

impl Machine<'_> {
    /// Makes a call that the dispatch loop has put off, without leaving the loop, if the callee needs no frame:
    /// it is a leaf, or emitted code.
    #[inline(never)]
    pub(super) fn call_in_place<C: Convention + Default>(
        &mut self,
        record: Cell,
        first_argument: Addr,
        result: Addr,
    ) -> Result<(), Exit> {
        let method = self.runtime.heap.method_at(record);
        let outline = self.outline(method);
        let mut arguments = [Value::VOID; Outline::MOST_ARGUMENTS];
        let arguments = arguments.get_mut(..outline.arguments.into()).ok_or(Exit::Call(record))?;
        let mut at = first_argument;
        for (index, argument) in arguments.iter_mut().enumerate() {
            let is_wide = i32::from(outline.wide >> index & 1);
            let word = self.engine.stack.get(at.words(-is_wide * i32::from(C::default().wide_value_at())));
            let is_narrow = outline.narrow >> index & 1 != 0;
            *argument = Value(if is_narrow { word >> C::default().narrow_shift() & u64::from(u32::MAX) } else { word });
            at = at.words(-1 - is_wide);
        }
        let sp = C::default().stack_pointer(&self.engine.stack);
        let value = match emitted::call_without_frame(self, record, arguments, sp) {
            Some(Outcome::Returned(value)) => value,
            Some(Outcome::Threw(exception)) => return Err(Exit::Threw(exception)),
            Some(Outcome::Unwound(frames)) => return Err(Exit::Unwound(record, frames)),
            None => self.try_outlined_leaf(record, arguments).ok_or(Exit::Call(record))?,
        };
        if self.runtime.heap.wants_collection() || self.engine.fuel <= 0 {
            return Err(Exit::Returned(outline.result, value));
        }
        if let Some(kind) = outline.result {
            self.engine.stack.set(result, C::default().to_word(kind, value));
        }
        Ok(())
    }

    /// Reads a method's arguments from the operands of the youngest frame's call.
    pub(super) fn gather_arguments(&mut self, method: MethodId) -> Next {
        let mut word = self.address_of(self.instruction().b);
        let (convention, engine) = (self.engine.convention(), &mut *self.engine);
        let wide_value_at = i32::from(convention.wide_value_at());
        engine.arguments.clear();
        engine.arguments.extend(self.runtime.classes.method_info(method).argument_kinds().map(|kind| {
            let at = word.words(if kind.is_wide() { -wide_value_at } else { 0 });
            word = word.words(-i32::from(kind.slots()));
            convention.to_value(kind, engine.stack.get(at))
        }));
        Next::Call(method)
    }

    /// The record of the method that a handle call reaches, and the slots that the site names. Any appendix is put just
    /// below those. `None` if the call is going to throw.
    #[inline(never)]
    pub(super) fn follow_handle(&mut self, call: &Instruction, first_argument: Addr) -> Option<(u32, u32)> {
        let heap = &self.runtime.heap;
        if call.op == Opcode::InvokeHandle && self.engine.stack.get(first_argument) as u32 == 0 {
            return None;
        }
        let (target, slots, linker) = if call.op != Opcode::InvokeLinker {
            let (record, appendix) = (Cell(heap.get(call.c as u32)), Cell(heap.get(call.c as u32 + 4)));
            let target = self.runtime.heap.method_at(record);
            let slots = u32::from(self.runtime.classes.method(target).argument_slots) - u32::from(appendix.0 != 0);
            if appendix.0 != 0 {
                self.engine.stack.set(first_argument.words(-(slots as i32)), heap.root(appendix).0.into());
            }
            (target, slots, None)
        } else {
            (self.linker_target(call, first_argument).ok()?, call.c as u32 >> 8, Some(LINKERS[call.c as usize & 0xff]))
        };
        if self.engine.options.trace_handles {
            let name = linker.map_or_else(|| format!("{:?}", call.op).to_lowercase(), |linker| format!("{linker:?}"));
            self.trace_handle_call(name[..1].to_lowercase() + &name[1..], target, slots, first_argument);
        }
        Some((self.runtime.classes.method(target).record.0, slots))
    }

    fn linker_target(&self, call: &Instruction, first_argument: Addr) -> Attempt<MethodId> {
        let reference =
            |at| -> Ref { self.engine.convention().to_value(Kind::Reference, self.engine.stack.get(at)).reference() };
        let (first, last) = (reference(first_argument), reference(first_argument.words(1 - (call.c >> 8))));
        self.runtime.linker_target(LINKERS[call.c as usize & 0xff], first, last)
    }

    pub(super) fn linker_fault(&self) -> Interrupt {
        let call = self.instruction();
        self.linker_target(&call, self.address_of(call.b)).err().unwrap_or_else(Interrupt::null_pointer)
    }

    #[cold]
    fn trace_handle_call(&mut self, linker: String, target: MethodId, site_slots: u32, first_argument: Addr) {
        let saved_sp = self.engine.convention().stack_pointer(&self.engine.stack).0;
        let parameter_slots = u32::from(self.runtime.classes.method(target).argument_slots);
        let arguments = first_argument.words(1 - parameter_slots as i32).0;
        self.settle();
        self.runtime.record(|runtime| {
            let target = runtime.classes.method_name(target);
            EventBody::HandleCall(HandleCallEvent { linker, target, site_slots, parameter_slots, saved_sp, arguments })
        });
    }
}
