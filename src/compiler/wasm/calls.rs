//! Calls. One to a function of the same module is direct, and one to other emitted code goes through the table. Any other
//! goes to a helper, which runs a leaf or unwinds.

use super::Start;
use super::abi::{self, Helper, exchange};
use super::assembler::{FUEL, Operand, Scope};
use super::function::Emitter;
use super::scopes::Label;
use crate::classfile::Kind;
use crate::compiler::ir::{BlockId, Callee, Condition, Terminator, ValueId};
use crate::heap::layout::CLASS_OFFSET;
use crate::runtime::{ClassId, HandleIntrinsic, Linkage, MethodId, Runtime};
use wasm_encoder::BlockType;

impl Emitter<'_, '_> {
    /// ```text
    /// block $done
    ///   block $abnormal
    ///     for each likely callee in this module: if it is the one, call; br_if $done (normal); br $abnormal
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
        self.note_position();
        if let Callee::Raise(_) = callee {
            self.pass_arguments(passed);
            self.call_helper(Helper::Raise, &[Operand::int(passed.len() as u32), Operand::FUEL, Operand::TOP]);
            self.code().local_set(FUEL);
        } else if matches!(callee, Callee::Direct(method) if self.call_shortcut(method, passed)) {
            self.leave_if_normal(node.kind, done);
        } else {
            self.call_neighbours(callee, passed, node.kind, [done, abnormal]);
            let method = self.find_method(id, callee, &arguments);
            if self.may_have_function(callee) {
                let helper = self.open_block();
                self.call_through_table(callee, method, passed, node.kind, helper);
                self.leave_if_normal(node.kind, done);
                self.branch(abnormal);
                self.close();
            }
            self.call_leaf(method, &arguments, passed.len());
            self.take_exchanged_result(node.kind, done);
        }
        self.close();
        self.end_call(id, block, done);
    }

    fn may_have_function(&self, callee: Callee) -> bool {
        match callee {
            Callee::Direct(method) => {
                self.around.runtime.classes.code(method).is_some()
                    && !(self.around.is_leaf)(method)
                    && !self.is_self(method)
            }
            Callee::Dispatch(_) => true,
            Callee::Raise(_) => false,
        }
    }

    /// A method's function is entered only while it is the installed code, and nothing is installed while it runs.
    fn is_self(&self, method: MethodId) -> bool {
        self.unit.start == Start::Entry && method == self.unit.compilation.method
    }

    /// Tries the functions of this module that the call may reach. A direct call is quicker than one through the table,
    /// and the browser can inline it. For a dispatched call this is an inline cache, though one that never changes.
    fn call_neighbours(
        &mut self,
        callee: Callee,
        arguments: &[Operand],
        result: Option<Kind>,
        [done, abnormal]: [Scope; 2],
    ) {
        let runtime = self.around.runtime;
        for (method, receivers) in self.likely_targets(callee) {
            let (index, code) = self.module.neighbours[&method];
            if runtime.classes.method_info(method).signature.result_kind() != result {
                continue;
            }
            let other = self.open_block();
            for (number, &class) in receivers.iter().enumerate() {
                self.push(arguments[0]);
                self.load_int(CLASS_OFFSET);
                self.code().i32_const(runtime.classes[class].record.0 as i32).i32_ne();
                if number > 0 {
                    self.code().i32_and();
                }
            }
            if !receivers.is_empty() {
                self.branch_if(other);
            }
            if !self.is_self(method) {
                let installed =
                    Operand::Fixed(Kind::Int, runtime.classes.method(method).record.at(abi::INSTALLED_CODE));
                self.test(Condition::Ne, installed, Operand::int(code + 1));
                self.seldom_branch_if(other);
            }
            self.require_room(other);
            self.call_directly(index, arguments);
            self.leave_if_normal(result, done);
            self.branch(abnormal);
            self.close();
        }
    }

    /// Those in this module, each with the classes of the receivers that select it.
    fn likely_targets(&self, callee: Callee) -> Vec<(MethodId, Vec<ClassId>)> {
        /// With more, the tests would take longer than the dispatch.
        const MOST_RECEIVERS: usize = 8;
        let Runtime { classes, heap, .. } = self.around.runtime;
        let mut targets: Vec<(MethodId, Vec<ClassId>)> = Vec::new();
        match callee {
            Callee::Direct(method) => targets.push((method, Vec::new())),
            Callee::Dispatch(linkage @ (Linkage::Virtual { method, .. } | Linkage::Interface { method, .. })) => {
                let named = if let Linkage::Interface { interface, .. } = linkage {
                    interface
                } else {
                    classes.method(method).class
                };
                let receivers: Vec<_> = classes.concrete_subtypes(named).take(MOST_RECEIVERS + 1).collect();
                for &class in receivers.iter().filter(|_| receivers.len() <= MOST_RECEIVERS) {
                    let target = classes.select(heap, class, method);
                    match targets.iter_mut().find(|(known, _)| *known == target) {
                        Some((_, others)) => others.push(class),
                        None => targets.push((target, vec![class])),
                    }
                }
            }
            Callee::Dispatch(_) | Callee::Raise(_) => {}
        }
        targets.retain(|(method, _)| self.module.neighbours.contains_key(method));
        targets
    }

    /// Starts a function with what follows a call, which has ended as the fuel says.
    pub fn resume_call(&mut self, id: ValueId, block: BlockId) {
        let done = self.open_block();
        self.take_exchanged_result(self.graph.nodes[id].kind, done);
        self.end_call(id, block, done);
    }

    fn end_call(&mut self, id: ValueId, block: BlockId, done: Scope) {
        self.test(Condition::Ne, Operand::FUEL, Operand::int(abi::UNWINDING as u32));
        self.open_if(BlockType::Empty);
        self.call_helper(Helper::CameBack, &[Operand::FUEL, Operand::TOP]);
        self.code().local_tee(FUEL).i32_const(abi::UNWINDING).i32_gt_s();
        self.branch_if(done);
        self.close();
        self.thrown_or_unwinding(id, block);
        self.close();
        // Until now, the result's location may have held a value that only the handler or the frame state needs.
        if let Some(kind) = self.graph.nodes[id].kind {
            let result = self.scratch_for(kind);
            self.code().local_get(result);
            self.set(id);
        }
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

    fn call_through_table(
        &mut self,
        callee: Callee,
        method: Operand,
        arguments: &[Operand],
        result: Option<Kind>,
        otherwise: Scope,
    ) {
        let slot = self.scratch(1);
        self.require_room(otherwise);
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
