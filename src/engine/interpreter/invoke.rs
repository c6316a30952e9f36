//! The interpreter's calls to leaves, to method handles, and to methods that it cannot enter by itself.

use super::dispatch::Exit;
use super::select::LINKERS;
use super::{Instruction, Opcode};
use crate::classfile::Kind;
use crate::engine::Machine;
use crate::engine::run::Next;
use crate::events::{EventBody, HandleCallEvent};
use crate::frames::{Addr, Words};
use crate::heap::{Cell, Ref, Value};
use crate::runtime::{Attempt, Interrupt, MethodId};
use smallvec::SmallVec;

impl Machine<'_> {
    /// Reads a method's arguments from the operands at `first` and below.
    #[inline]
    fn read_arguments(&mut self, method: MethodId, first: Addr, into: &mut impl Extend<Value>) {
        let (convention, stack) = (self.engine.convention(), &self.engine.stack);
        let wide_value_at = i32::from(convention.wide_value_at());
        let mut word = first;
        into.extend(self.runtime.method_info(method).argument_kinds().map(|kind| {
            let at = word.words(if kind.is_wide() { -wide_value_at } else { 0 });
            word = word.words(-i32::from(kind.slots()));
            convention.to_value(kind, stack.get(at))
        }));
    }

    /// Makes a call that the dispatch loop has put off, if it is to a leaf, without leaving the loop.
    #[inline(never)]
    pub(super) fn call_leaf_in_place(&mut self, record: Cell, first_argument: Addr, result: Addr) -> Result<(), Exit> {
        let method = self.runtime.method_at(record);
        if !self.is_leaf(method) {
            return Err(Exit::Call(record));
        }
        let mut arguments = SmallVec::<[Value; 8]>::new();
        self.read_arguments(method, first_argument, &mut arguments);
        let value = self.try_leaf(method, &arguments).ok_or(Exit::Call(record))?;
        let kind = self.result_kind(method);
        if self.runtime.heap.wants_collection() {
            return Err(Exit::LeafReturned(kind, value));
        }
        if let Some(kind) = kind {
            self.engine.stack.set(result, self.engine.convention().to_word(kind, value));
        }
        Ok(())
    }

    pub(super) fn gather_arguments(&mut self, method: MethodId) -> Next {
        let mut arguments = std::mem::take(&mut self.engine.arguments);
        arguments.clear();
        self.read_arguments(method, self.address_of(self.instruction().b), &mut arguments);
        self.engine.arguments = arguments;
        Next::Call(method)
    }

    /// The record of the method that a handle call reaches, and the slots that the site names. Any appendix is put just
    /// below those. `None` if the call is going to throw.
    #[inline(never)]
    pub(super) fn follow_handle(&mut self, call: &Instruction, first_argument: Addr) -> Option<(u32, u32)> {
        let heap = &self.runtime.heap;
        let (target, slots, linker) = if call.op == Opcode::InvokeAdapter {
            let (record, appendix) = (Cell(heap.get(call.c as u32)), Cell(heap.get(call.c as u32 + 4)));
            let target = self.runtime.method_at(record);
            let slots = u32::from(self.runtime.methods[target].argument_slots) - u32::from(appendix.0 != 0);
            if appendix.0 != 0 {
                self.engine.stack.set(first_argument.words(-(slots as i32)), heap.root(appendix).0.into());
            }
            (target, slots, None)
        } else {
            (self.linker_target(call, first_argument).ok()?, call.c as u32 >> 8, Some(LINKERS[call.c as usize & 0xff]))
        };
        if self.engine.options.trace_handles {
            let name = linker.map_or("InvokeHandle".to_owned(), |linker| format!("{linker:?}"));
            self.trace_handle_call(name[..1].to_lowercase() + &name[1..], target, slots, first_argument);
        }
        Some((self.runtime.methods[target].record.0, slots))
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
        let parameter_slots = u32::from(self.runtime.methods[target].argument_slots);
        let arguments = first_argument.words(1 - parameter_slots as i32).0;
        self.settle();
        self.runtime.record(|runtime| {
            let target = runtime.method_name(target);
            EventBody::HandleCall(HandleCallEvent { linker, target, site_slots, parameter_slots, saved_sp, arguments })
        });
    }
}
