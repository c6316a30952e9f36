//! Calls. One to emitted code goes through the table; any other goes to a helper, which runs a leaf or unwinds.

use super::Start;
use super::abi::{self, Helper, exchange};
use super::assembler::{FUEL, Operand, Scope};
use super::function::Emitter;
use super::scopes::Label;
use crate::classfile::Kind;
use crate::compiler::ir::{BlockId, Callee, Terminator, ValueId};
use crate::runtime::{HandleIntrinsic, Linkage, MethodId};
use wasm_encoder::BlockType;

impl Emitter<'_, '_> {
    /// ```text
    /// block $done
    ///   block $abnormal
    ///     block $helper
    ///       br_if $helper (no emitted code, or no room)
    ///       call; br_if $done (normal); br $abnormal
    ///     call the helper; br_if $done (normal)
    ///   br_if $done (it was only out of fuel, and is within the step limit)
    ///   go to the handler, or pass the exception on, or write the frame down
    /// ```
    pub fn call(&mut self, id: ValueId, callee: Callee, block: BlockId) {
        let node = &self.graph.nodes[id];
        let is_linker =
            matches!(callee, Callee::Dispatch(Linkage::Handle(linker)) if linker != HandleIntrinsic::InvokeBasic);
        let arguments = self.operands(&node.inputs);
        let passed = &arguments[..arguments.len() - usize::from(is_linker)];
        self.pay();
        let (done, abnormal) = (self.open_block(), self.open_block());
        if matches!(callee, Callee::Direct(method) if self.is_array_copy(method)) {
            self.copy_array(passed, done, abnormal);
        }
        self.note_position();
        let method = self.find_method(id, callee, &arguments);
        let has_code = match callee {
            Callee::Direct(method) => {
                self.around.runtime.classes.code(method).is_some() && !(self.around.is_leaf)(method)
            }
            Callee::Dispatch(_) => true,
            Callee::Raise(_) => false,
        };
        if has_code {
            let helper = self.open_block();
            self.call_emitted(callee, method, passed, node.kind, helper);
            self.leave_if_normal(node.kind, done);
            self.branch(abnormal);
            self.close();
        }
        // All the arguments are stored, since the stepper may have to make the call afresh.
        self.pass_arguments(&arguments);
        self.call_helper(Helper::Leaf, &[method, Operand::int(passed.len() as u32), Operand::FUEL, Operand::TOP]);
        self.code().local_set(FUEL);
        self.take_exchanged_result(node.kind, done);
        self.close();
        self.end_call(id, block, done);
    }

    /// Starts a function with what follows a call, which has ended as the fuel says.
    pub fn resume_call(&mut self, id: ValueId, block: BlockId) {
        let done = self.open_block();
        self.take_exchanged_result(self.graph.nodes[id].kind, done);
        self.end_call(id, block, done);
    }

    fn end_call(&mut self, id: ValueId, block: BlockId, done: Scope) {
        self.call_helper(Helper::CameBack, &[Operand::FUEL, Operand::TOP]);
        self.code().local_tee(FUEL).i32_const(abi::UNWINDING).i32_gt_s();
        self.branch_if(done);
        self.thrown_or_unwinding(id, block);
        self.close();
        // Until now, the result's location may have held a value that only the handler or the frame state needs.
        if let Some(kind) = self.graph.nodes[id].kind {
            let result = self.scratch_for(kind);
            self.code().local_get(result);
            self.set(id);
        }
    }

    fn is_array_copy(&self, method: MethodId) -> bool {
        let runtime = self.around.runtime;
        *runtime.classes.holder(method).name == *"java/lang/System"
            && *runtime.classes.method_info(method).name == *"arraycopy"
    }

    /// Strings and lists make so many short copies that the way to an ordinary leaf would take longer than they do.
    fn copy_array(&mut self, arguments: &[Operand], done: Scope, abnormal: Scope) {
        let fuel = self.scratch(1);
        self.call_helper(Helper::CopyArray, &[&[Operand::FUEL], arguments].concat());
        self.code().local_tee(fuel).i32_const(abi::UNWINDING).i32_ne();
        self.expect(true);
        self.open_if(BlockType::Empty);
        self.code().local_get(fuel).local_set(FUEL);
        self.leave_if_normal(None, done);
        self.branch(abnormal);
        self.close();
    }

    /// The record of the method that is called, or 0. Address 0 reads as no code.
    fn find_method(&mut self, call: ValueId, callee: Callee, arguments: &[Operand]) -> Operand {
        match callee {
            Callee::Direct(method) => return Operand::int(self.around.runtime.classes.method(method).record.0),
            Callee::Dispatch(Linkage::Virtual { .. } | Linkage::Interface { .. }) => {
                self.expansion(call, |emitter| _ = emitter.code().i32_const(0));
            }
            Callee::Dispatch(Linkage::Handle(linker)) => self.link(linker, arguments),
            Callee::Dispatch(_) | Callee::Raise(_) => return Operand::int(0),
        }
        let record = self.scratch(0);
        self.code().local_set(record);
        Operand::Local(Kind::Int, record)
    }

    fn call_emitted(
        &mut self,
        callee: Callee,
        method: Operand,
        arguments: &[Operand],
        result: Option<Kind>,
        otherwise: Scope,
    ) {
        let (slot, own_index) = (self.scratch(1), self.index);
        self.require_room(otherwise);
        // A method's function is entered only while it is the installed code, and nothing is installed while it runs.
        if self.unit.start == Start::Entry && callee == Callee::Direct(self.unit.compilation.method) {
            self.push_arguments(arguments);
            self.code().call(own_index).local_set(FUEL);
            return;
        }
        self.require_function(method, slot, otherwise);
        if result.is_none() && self.may_have_result(callee) {
            self.call_adapted(method, slot, arguments);
        } else {
            self.call_function(slot, arguments, result);
        }
    }

    /// A `VarHandle` operation whose result is not used is linked as void, and wasm calls only by the exact type.
    fn may_have_result(&self, callee: Callee) -> bool {
        match callee {
            Callee::Direct(method) => self.around.runtime.classes.method_info(method).signature.result_kind().is_some(),
            _ => callee == Callee::Dispatch(Linkage::Handle(HandleIntrinsic::LinkToStatic)),
        }
    }

    fn take_exchanged_result(&mut self, result: Option<Kind>, done: Scope) {
        if let Some(kind) = result {
            self.push(Operand::Exchanged(kind, exchange::RESULT));
        }
        self.leave_if_normal(result, done);
    }

    fn leave_if_normal(&mut self, result: Option<Kind>, done: Scope) {
        if let Some(kind) = result {
            let result = self.scratch_for(kind);
            self.code().local_set(result);
        }
        self.code().local_get(FUEL).i32_const(0).i32_gt_s();
        self.expect(true);
        self.branch_if(done);
    }

    fn thrown_or_unwinding(&mut self, id: ValueId, block: BlockId) {
        let block = &self.graph.blocks[block];
        self.code().local_get(FUEL).i32_const(abi::THROWN).i32_eq();
        match block.terminator {
            Terminator::Catch { handler, .. } if block.nodes.last() == Some(&id) => {
                self.open_if(BlockType::Empty);
                self.push(Operand::Exchanged(Kind::Int, exchange::FUEL));
                self.code().local_set(FUEL);
                self.leave(Label::Before(handler));
                self.close();
            }
            _ => self.leave_if(Label::Propagate),
        }
        self.write_frame(self.safepoint_of(id), self.position, Label::Suspend);
    }
}
