//! Linking an instruction, the first time that it runs: it is rewritten with the offset, address or record that its
//! constant-pool entry stands for, and never looks at the pool again.

use super::emitter::word_instruction;
use super::select::{self, LINKERS};
use super::{Instruction, Opcode};
use crate::classfile::{Bci, CpIndex, InvokeKind, Kind, Op};
use crate::engine::Machine;
use crate::engine::methods::out_of_code_space;
use crate::engine::run::Next;
use crate::frames::{Pc, Slot, Words};
use crate::heap::layout::class_record;
use crate::heap::{Cell, Ref};
use crate::runtime::{Attempt, ClassId, Interrupt, Linkage, MethodId, Resolved, profile};
use serde::{Deserialize, Serialize};

/// An instruction that no longer checks that a class is initialised, although it is not yet. That is right for the
/// thread that is initialising the class, and spares a static initialiser's loops the careful path. Any other thread
/// must wait, so the instruction is unlinked before one runs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Provisional {
    pc: Pc,
    class: ClassId,
}

impl Machine<'_> {
    pub(super) fn link(&mut self) -> Attempt<Next> {
        let (thread, bytecode, unlinked) = (self.engine.thread, self.bytecode(), self.instruction());
        let method = self.engine.interpreting().0.method;
        let holder = self.runtime.classes.method(method).class;
        let with = |op, c: u32| Instruction { op, c: c as i32, ..unlinked };
        let linked = match bytecode.op {
            Op::Ldc(index, kind) => match self.runtime.resolve_constant(thread, holder, index)? {
                Resolved::Object(cell) => with(Opcode::GetStaticReference, cell.0),
                Resolved::Primitive(value) => {
                    let word = self.engine.convention().to_word(kind, value);
                    Instruction { cost: unlinked.cost, ..word_instruction(Slot(unlinked.a), word) }
                }
                _ => unreachable!("a constant resolves to an object or a number"),
            },
            Op::GetField(index, field_type) | Op::PutField(index, field_type) => {
                let is_put = matches!(bytecode.op, Op::PutField(..));
                let field = self.runtime.resolve_field(thread, method, index, false, is_put)?;
                let op = if is_put { select::put_field(field_type) } else { select::get_field(field_type) };
                with(op, self.runtime.classes.field(field).offset)
            }
            Op::GetStatic(index, field_type) | Op::PutStatic(index, field_type) => {
                let is_put = matches!(bytecode.op, Op::PutStatic(..));
                let field = self.runtime.resolve_field(thread, method, index, true, is_put)?;
                self.require_initialized(self.runtime.classes.field(field).class)?;
                let op = if is_put { select::put_static(field_type) } else { select::get_static(field_type) };
                with(op, self.runtime.classes.field(field).offset)
            }
            Op::New(index) => {
                let class = self.runtime.resolve_class(thread, holder, index)?;
                if !self.runtime.classes[class].is_concrete() || self.runtime.classes[class].is_array() {
                    let name = self.runtime.classes.class_name(class);
                    return Err(Interrupt::throw("java/lang/InstantiationError", name));
                }
                self.require_initialized(class)?;
                self.allocating(Opcode::New, class, unlinked)
            }
            Op::NewArray(element) => {
                self.allocating(Opcode::NewArray, self.runtime.classes.primitive_array(element), unlinked)
            }
            Op::NewObjectArray(index) => {
                let element = self.runtime.resolve_class(thread, holder, index)?;
                let class = self.runtime.array_of(element)?;
                self.allocating(Opcode::NewArray, class, unlinked)
            }
            Op::CheckCast(index) | Op::InstanceOf(index) => {
                let is_cast = matches!(bytecode.op, Op::CheckCast(_));
                // A null passes without the class being loaded, and so the instruction stays unlinked.
                let is_null = self.engine.stack.get(self.address_of(unlinked.b)) as u32 == 0;
                if is_null && self.runtime.resolved_class(holder, index).is_none() {
                    return Ok(self.pass_null(unlinked, is_cast));
                }
                let class = self.runtime.resolve_class(thread, holder, index)?;
                with(if is_cast { Opcode::CheckCast } else { Opcode::InstanceOf }, self.runtime.classes[class].record.0)
            }
            Op::Invoke(kind, index) => {
                let (op, c) = self.link_call(method, bytecode.bci, kind, index)?;
                with(op, c)
            }
            _ => unreachable!("no other bytecode is decoded unlinked"),
        };
        linked.write(&mut self.runtime.heap, self.engine.stack.pc());
        Ok(Next::Run)
    }

    fn pass_null(&mut self, test: Instruction, is_cast: bool) -> Next {
        if test.d != 0 {
            profile::count_type(&mut self.runtime.heap, Cell(test.d as u32), Ref::NULL);
        }
        if !is_cast {
            return Next::Return(Some(Kind::Int), false.into());
        }
        self.engine.park_at(Instruction::after(self.engine.stack.pc()));
        Next::Run
    }

    fn allocating(&self, op: Opcode, class: ClassId, unlinked: Instruction) -> Instruction {
        let record = self.runtime.classes[class].record;
        Instruction { op, c: record.0 as i32, d: self.runtime.heap.get(record.at(class_record::SIZE)), ..unlinked }
    }

    fn link_call(&mut self, caller: MethodId, bci: Bci, kind: InvokeKind, index: CpIndex) -> Attempt<(Opcode, u32)> {
        Ok(match self.runtime.resolve_call(self.engine.thread, caller, bci, kind, index)? {
            Linkage::Direct(method) => {
                let target = *self.runtime.classes.method(method);
                let op = match kind {
                    InvokeKind::Static | InvokeKind::Dynamic => {
                        self.require_initialized(target.class)?;
                        Opcode::InvokeStatic
                    }
                    InvokeKind::Special if self.is_empty_constructor(method) => Opcode::InvokeEmpty,
                    InvokeKind::Special => Opcode::InvokeSpecial,
                    InvokeKind::Virtual | InvokeKind::Interface => Opcode::InvokeFinal,
                };
                (op, target.record.0)
            }
            Linkage::Virtual { index, .. } => (Opcode::InvokeVirtual, class_record::VTABLE + 4 * index),
            Linkage::Interface { interface, index, .. } => {
                (Opcode::InvokeInterface, self.pair(self.runtime.classes[interface].record.0, index)?)
            }
            Linkage::Adapter { method, appendix } => (
                if kind == InvokeKind::Dynamic { Opcode::InvokeDynamic } else { Opcode::InvokeHandle },
                self.pair(self.runtime.classes.method(method).record.0, appendix.unwrap_or_default().0)?,
            ),
            Linkage::Handle(linker) => {
                let slots = u32::from(self.engine.interpreting().1.pops);
                (Opcode::InvokeLinker, slots << 8 | select::number_in(&LINKERS, linker) as u32)
            }
        })
    }

    fn is_empty_constructor(&self, method: MethodId) -> bool {
        self.runtime.classes.holder(method).superclass.is_none()
            && self.runtime.classes.method_info(method).is_constructor()
    }

    /// The address of two words, for a call that needs more than its instruction holds.
    fn pair(&mut self, first: u32, second: u32) -> Attempt<u32> {
        let pair = self.runtime.heap.allocate_fixed(8).map_err(out_of_code_space)?;
        self.runtime.heap.set(pair.0, first);
        self.runtime.heap.set(pair.at(4), second);
        Ok(pair.0)
    }

    fn require_initialized(&mut self, class: ClassId) -> Attempt<()> {
        self.runtime.initialize(self.engine.thread, class)?;
        if !self.runtime.classes[class].is_initialized() {
            self.engine.provisional.push(Provisional { pc: self.engine.stack.pc(), class });
        }
        Ok(())
    }

    pub(in crate::engine) fn unlink_provisional(&mut self) {
        for Provisional { pc, class } in self.engine.provisional.drain(..) {
            if !self.runtime.classes[class].is_initialized() {
                let linked = Instruction::read(&self.runtime.heap, pc);
                Instruction { op: Opcode::Unlinked, ..linked }.write(&mut self.runtime.heap, pc);
            }
        }
    }
}
