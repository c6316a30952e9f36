//! The templates of calls.

use super::Function;
use crate::classfile::{self, Kind, Op, decode_at};
use crate::compiler::wasm::abi::{Helper, exchange, frame_record};
use crate::compiler::wasm::assembler::{FUEL, Operand};
use crate::engine::code::interpreted::instruction::{Invocation, LinkerCall};
use crate::frames::Slot;
use crate::heap::Cell;
use crate::heap::layout::{CLASS_OFFSET, class_record};
use crate::runtime::{HandleIntrinsic, MethodId, profile};
use smallvec::SmallVec;

/// What a call passes, and what it gets back.
struct Passing {
    arguments: SmallVec<[Operand; 6]>,
    result: Option<Kind>,
}

/// What is known of the method that a call reaches.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    MayHaveFunction,
    /// It may return a result although the call takes none, as an operation of a `VarHandle` does.
    MayHaveAnotherType,
    /// A leaf or a native.
    InRust(MethodId),
}

impl Function<'_, '_> {
    fn passing(&self, it: Invocation, kinds: impl Iterator<Item = Kind>, result: Option<Kind>) -> Passing {
        let mut word = it.arguments.0;
        let arguments = kinds.map(|kind| {
            let holder = word - 8 * i32::from(if kind.is_wide() { self.convention.wide_value_at() } else { 0 });
            word -= 8 * i32::from(kind.slots());
            self.slot(Slot(holder), kind)
        });
        Passing { arguments: arguments.collect(), result }
    }

    /// As the call's own descriptor has it.
    fn passing_at_site(&self, it: Invocation) -> Passing {
        let (classes, method) = (&self.wasm.around.runtime.classes, self.decoded.method);
        let pool = &classes.file(classes.method(method).class).pool;
        let bytecode =
            classes.code(method).and_then(|code| decode_at(code, pool, self.decoded.point(self.pc).bci()).ok());
        let Some(Op::Invoke(kind, index)) = bytecode.map(|it| it.op) else {
            unreachable!("it was decoded from a call")
        };
        let signature = classfile::Signature::of(pool.descriptor(index));
        self.passing(it, signature.argument_kinds(kind.has_receiver()), signature.result_kind())
    }

    pub fn call_known(&mut self, it: Invocation, record: Cell) {
        let (around, method) = (self.wasm.around, self.heap.method_at(record));
        let info = around.runtime.classes.method_info(method);
        let is_java = info.code.is_some() && !(around.is_leaf)(method);
        let passing = self.passing(it, info.argument_kinds(), info.signature.result_kind());
        self.call(
            it,
            Operand::int(record.0),
            passing,
            if is_java { Target::MayHaveFunction } else { Target::InRust(method) },
        );
    }

    pub fn call_virtual(&mut self, it: Invocation) {
        let receiver = self.object(it.arguments);
        self.wasm.push(receiver);
        self.wasm.load_int(CLASS_OFFSET);
        self.wasm.load_int(class_record::VTABLE + 4 * it.linkage);
        self.wasm.code().local_set(self.locals.second);
        self.call_found(it, receiver);
    }

    pub fn call_interface(&mut self, it: Invocation) {
        let (receiver, found) = (self.object(it.arguments), self.locals.second);
        let (interface, index): (_, u32) = (Cell(self.heap.get(it.linkage)), self.heap.get(it.linkage + 4));
        self.wasm.push(receiver);
        self.wasm.load_int(CLASS_OFFSET);
        self.wasm.code().local_set(found);
        self.require(|wasm| wasm.search_itable(Operand::Local(Kind::Int, found), interface, found));
        self.wasm.code().local_get(found);
        self.wasm.load_int(4);
        self.wasm.load_int(4 * index);
        self.wasm.code().local_set(found);
        self.call_found(it, receiver);
    }

    fn call_found(&mut self, it: Invocation, receiver: Operand) {
        self.count_type(it.counters, receiver);
        self.call(it, Operand::Local(Kind::Int, self.locals.second), self.passing_at_site(it), Target::MayHaveFunction);
    }

    /// A call of a linked site's adapter, with any appendix just below the site's own arguments.
    pub fn call_adapter(&mut self, it: Invocation) {
        let [adapter, appendix] = [it.linkage, it.linkage + 4].map(|address| Cell(self.heap.get(address)));
        if appendix.0 != 0 {
            let slots = self.wasm.around.runtime.classes.method(self.heap.method_at(adapter)).argument_slots;
            self.copy(Slot(it.arguments.0 - 8 * (i32::from(slots) - 1)), Operand::Fixed(Kind::Reference, appendix.0));
        }
        self.count(it.counters, profile::COUNT);
        self.call_known(it, adapter);
    }

    pub fn call_linker(&mut self, it: Invocation) {
        let (linker, mut passing) = (LinkerCall::from_linkage(it.linkage).linker, self.passing_at_site(it));
        let found = self.locals.entry;
        self.require(|wasm| {
            wasm.link(linker, &passing.arguments);
            wasm.code().local_tee(found);
        });
        self.count(it.counters, profile::COUNT);
        if linker != HandleIntrinsic::InvokeBasic {
            passing.arguments.pop();
        }
        let target = if passing.result.is_none() { Target::MayHaveAnotherType } else { Target::MayHaveFunction };
        self.call(it, Operand::Local(Kind::Int, found), passing, target);
    }

    fn call(&mut self, it: Invocation, method: Operand, Passing { arguments, result }: Passing, target: Target) {
        self.note_position();
        let came_back = self.wasm.open_block();
        match target {
            Target::InRust(leaf) if self.wasm.call_shortcut(leaf, &arguments) => self.keep_result(result),
            Target::InRust(_) => self.call_leaf(it, method, result),
            Target::MayHaveFunction | Target::MayHaveAnotherType => {
                let (slot, helper) = (self.locals.first, self.wasm.open_block());
                self.wasm.require_room(helper);
                self.wasm.require_function(method, slot, helper);
                if target == Target::MayHaveAnotherType {
                    self.wasm.call_adapted(method, slot, &arguments);
                } else {
                    self.wasm.call_function(slot, &arguments, result);
                }
                self.keep_result(result);
                self.wasm.branch(came_back);
                self.wasm.close();
                self.call_leaf(it, method, result);
            }
        }
        self.wasm.close();
        // This is the end of the block that the entry after the call leaves by.
        self.wasm.close();
        self.end_call(it, result);
    }

    fn call_leaf(&mut self, it: Invocation, method: Operand, result: Option<Kind>) {
        let first_argument = self.shape.offset(it.arguments);
        self.wasm.call_helper_with(Helper::LeafOnOperands, |wasm| {
            wasm.push(method);
            Self::push_address(wasm, first_argument);
            wasm.push(Operand::FUEL);
            wasm.push(Operand::TOP);
        });
        self.wasm.code().local_set(FUEL);
        if result.is_some() {
            self.wasm.push(Operand::Exchanged(Kind::Long, exchange::RESULT));
            self.keep_result(Some(Kind::Long));
        }
    }

    /// Moves the bits of any result from wasm's stack to their local.
    fn keep_result(&mut self, result: Option<Kind>) {
        let mut code = self.wasm.code();
        match result {
            None => return,
            Some(Kind::Long) => &mut code,
            Some(Kind::Double) => code.i64_reinterpret_f64(),
            Some(Kind::Float) => code.i32_reinterpret_f32().i64_extend_i32_u(),
            Some(Kind::Int | Kind::Reference) => code.i64_extend_i32_u(),
        };
        code.local_set(self.locals.result);
    }

    /// The result is stored only now, since its slot may be a local whose old value a handler needs.
    fn end_call(&mut self, it: Invocation, result: Option<Kind>) {
        self.wasm.code().local_get(FUEL).i32_const(0).i32_le_s();
        self.wasm.seldom_branch_if(self.exits.abnormal);
        let Some(kind) = result else { return };
        let bits = self.locals.result;
        match kind {
            Kind::Long | Kind::Double => self.copy(it.result, Operand::Local(Kind::Long, bits)),
            _ => {
                let kind = if kind == Kind::Float { Kind::Int } else { kind };
                self.set(it.result, kind, |wasm| _ = wasm.code().local_get(bits).i32_wrap_i64());
            }
        }
    }

    pub fn note_position(&mut self) {
        self.wasm.assign(Operand::Recorded(Kind::Int, frame_record::POSITION), Operand::int(self.pc.0));
    }
}
