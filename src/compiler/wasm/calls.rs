//! Calls. One to emitted code goes through the table; any other goes to a helper, which runs a leaf or unwinds.

use super::abi::{self, Helper, Signature, exchange};
use super::function::{Emitter, FUEL, TOP};
use super::scopes::Label;
use crate::classfile::Kind;
use crate::compiler::ir::{BlockId, Callee, Terminator, ValueId};
use crate::runtime::{HandleIntrinsic, Linkage, MethodId};
use wasm_encoder::BlockType;

impl Emitter<'_> {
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
        let passed = &node.inputs[..node.inputs.len() - usize::from(is_linker)];
        self.pay();
        let (done, abnormal) = (self.open_inner(), self.open_inner());
        if matches!(callee, Callee::Direct(method) if self.is_array_copy(method)) {
            self.copy_array(passed, done, abnormal);
        }
        self.note_position();
        self.find_method(id, callee);
        let has_code = match callee {
            Callee::Direct(method) => {
                self.around.runtime.classes.code(method).is_some() && !(self.around.is_leaf)(method)
            }
            Callee::Dispatch(_) => true,
            Callee::Raise(_) => false,
        };
        if has_code {
            let helper = self.open_inner();
            self.call_emitted(callee, passed, node.kind, helper);
            self.leave_if_normal(node.kind, done);
            self.branch(abnormal);
            self.close();
        }
        self.call_leaf(&node.inputs, passed.len(), node.kind);
        self.leave_if_normal(node.kind, done);
        self.close();
        self.call_helper(Helper::CameBack, |emitter| _ = emitter.code().local_get(FUEL).local_get(TOP));
        self.code().local_tee(FUEL).i32_const(abi::UNWINDING).i32_gt_s();
        self.branch_if(done);
        self.thrown_or_unwinding(id, block);
        self.close();
        // Until now, the result's location may have held a value that only the handler or the frame state needs.
        if let Some(kind) = node.kind {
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
    fn copy_array(&mut self, arguments: &[ValueId], done: Label, abnormal: Label) {
        let fuel = self.scratch(1);
        self.call_helper(Helper::CopyArray, |emitter| {
            emitter.code().local_get(FUEL);
            for &argument in arguments {
                emitter.get(argument);
            }
        });
        self.code().local_tee(fuel).i32_const(abi::UNWINDING).i32_ne();
        self.expect(true);
        self.open_if(BlockType::Empty);
        self.code().local_get(fuel).local_set(FUEL);
        self.leave_if_normal(None, done);
        self.branch(abnormal);
        self.close();
    }

    /// Puts the record of the method that is called, or 0, in the first scratch local. Address 0 reads as no code.
    fn find_method(&mut self, call: ValueId, callee: Callee) {
        let (runtime, record, arguments) = (self.around.runtime, self.scratch(0), &self.graph.nodes[call].inputs);
        match callee {
            Callee::Direct(method) => _ = self.code().i32_const(runtime.classes.method(method).record.0 as i32),
            Callee::Dispatch(Linkage::Virtual { .. } | Linkage::Interface { .. }) => {
                self.expansion(call, |emitter| _ = emitter.code().i32_const(0));
            }
            Callee::Dispatch(Linkage::Handle(linker)) => self.call_helper(Helper::Link, |emitter| {
                let number = abi::LINKERS.iter().position(|&each| each == linker).unwrap_or(0);
                emitter.code().i32_const(number as i32);
                for argument in [arguments[0], arguments[arguments.len() - 1]] {
                    match emitter.graph.kind(argument) {
                        Kind::Reference => emitter.get(argument),
                        _ => _ = emitter.code().i32_const(0),
                    }
                }
            }),
            Callee::Dispatch(_) | Callee::Raise(_) => _ = self.code().i32_const(0),
        }
        self.code().local_set(record);
    }

    fn call_emitted(&mut self, callee: Callee, arguments: &[ValueId], result: Option<Kind>, otherwise: Label) {
        let (record, slot, floor) = (self.scratch(0), self.scratch(1), self.around.exchange + exchange::FLOOR);
        // A method's function is entered only while it is the installed code, and nothing is installed while it runs.
        let is_self = self.unit.header.is_none() && callee == Callee::Direct(self.unit.compilation.method);
        self.code().local_get(TOP).i32_const(floor as i32).i32_le_u();
        self.expect(false);
        self.branch_if(otherwise);
        if !is_self {
            self.code().local_get(record);
            self.load_int(abi::TABLE_SLOT);
            self.code().local_tee(slot).i32_eqz();
            self.expect(false);
            self.branch_if(otherwise);
        }
        if result.is_none() && !is_self && self.may_have_result(callee) {
            self.store_arguments(arguments);
            let type_index = self.types.adapter();
            self.code().local_get(TOP).local_get(FUEL).local_get(slot).local_get(record);
            self.load_int(abi::ADAPTER_SLOT);
            self.code().call_indirect(0, type_index).local_set(FUEL);
            return;
        }
        self.code().local_get(TOP).local_get(FUEL);
        for &argument in arguments {
            self.get(argument);
        }
        let signature = Signature::new(arguments.iter().map(|&argument| self.graph.kind(argument)), result);
        let (own_index, type_index) = (self.index, self.types.method(&signature));
        if is_self {
            self.code().call(own_index).local_set(FUEL);
        } else {
            self.code().local_get(slot).call_indirect(0, type_index).local_set(FUEL);
        }
    }

    /// A `VarHandle` operation whose result is not used is linked as void, and wasm calls only by the exact type.
    fn may_have_result(&self, callee: Callee) -> bool {
        match callee {
            Callee::Direct(method) => self.around.runtime.classes.method_info(method).signature.result_kind().is_some(),
            _ => callee == Callee::Dispatch(Linkage::Handle(HandleIntrinsic::LinkToStatic)),
        }
    }

    fn store_arguments(&mut self, arguments: &[ValueId]) {
        for (offset, &argument) in (exchange::ARGUMENTS..).step_by(8).zip(arguments) {
            self.store_exchange(offset, self.graph.kind(argument), |emitter| emitter.get(argument));
        }
    }

    /// All the arguments are stored, since the stepper may have to make the call afresh.
    fn call_leaf(&mut self, arguments: &[ValueId], passed: usize, result: Option<Kind>) {
        self.store_arguments(arguments);
        let record = self.scratch(0);
        self.call_helper(Helper::Leaf, |emitter| {
            emitter.code().local_get(record).i32_const(passed as i32).local_get(FUEL).local_get(TOP);
        });
        self.code().local_set(FUEL);
        if let Some(kind) = result {
            self.load_exchange(exchange::RESULT, kind);
        }
    }

    fn leave_if_normal(&mut self, result: Option<Kind>, done: Label) {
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
                self.load_exchange(exchange::FUEL, Kind::Int);
                self.code().local_set(FUEL);
                self.branch(Label::Before(handler));
                self.close();
            }
            _ => self.branch_if(Label::Propagate),
        }
        self.write_frame(self.graph.nodes[id].safepoint.expect("a call is a safepoint"), self.position, Label::Suspend);
    }
}
