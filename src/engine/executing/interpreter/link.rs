//! Linking an instruction, the first time that it runs: it is rewritten with the offset, address or record that its
//! constant-pool entry stands for, and never looks at the pool again.

use crate::classfile::{self, InvokeKind, Kind, Op};
use crate::engine::code::interpreted::instruction::Instruction::{self, *};
use crate::engine::code::interpreted::instruction::{Allocation, Field, Invocation, LinkerCall, Static, TypeTest};
use crate::engine::code::interpreted::select::{self, Constructor};
use crate::engine::code::record;
use crate::engine::executing::machine::Machine;
use crate::engine::threads::Next;
use crate::frames::Words;
use crate::heap::Ref;
use crate::heap::layout::class_record;
use crate::runtime::{Attempt, ClassId, Interrupt, Linkage, MethodId, Resolved, Runtime, ThreadId, profile};

struct Linker<'m, 'a> {
    machine: &'m mut Machine<'a>,
    thread: ThreadId,
    method: MethodId,
    holder: ClassId,
    bytecode: classfile::Instruction,
}

/// Links the youngest frame's instruction, which is then run again.
pub(super) fn link(machine: &mut Machine) -> Attempt<Next> {
    let (unlinked, method) = (machine.instruction(), machine.interpreting().0.method);
    let (thread, holder) = (machine.threads.running(), machine.runtime.classes.method(method).class);
    let mut linker = Linker { bytecode: machine.bytecode(), machine, thread, method, holder };
    let linked = match unlinked {
        UnlinkedField(access) => linker.field(access)?,
        UnlinkedStatic(access) => linker.static_or_constant(access)?,
        UnlinkedAllocation(allocation) => linker.allocation(allocation)?,
        UnlinkedTypeTest(test) if linker.is_needless(test) => return Ok(linker.pass_null(test)),
        UnlinkedTypeTest(test) => linker.type_test(test)?,
        UnlinkedCall(call) => linker.call(call)?,
        _ => unreachable!("the instruction is linked already"),
    };
    linked.write(&mut machine.runtime.heap, machine.threads.stack.pc());
    Ok(Next::Run)
}

impl Linker<'_, '_> {
    fn field(&mut self, access: Field) -> Attempt<Instruction> {
        let (index, is_put, form) = match self.bytecode.op {
            Op::GetField(index, stored) => (index, false, select::get_field(stored)),
            Op::PutField(index, stored) => (index, true, select::put_field(stored)),
            _ => unreachable!("no other bytecode names a field"),
        };
        let field = self.machine.runtime.resolve_field(self.thread, self.method, index, false, is_put)?;
        Ok(form(Field { offset: self.machine.runtime.classes.field(field).offset, ..access }))
    }

    fn static_or_constant(&mut self, access: Static) -> Attempt<Instruction> {
        let (index, is_put, form) = match self.bytecode.op {
            Op::GetStatic(index, stored) => (index, false, select::get_static(stored)),
            Op::PutStatic(index, stored) => (index, true, select::put_static(stored)),
            Op::Ldc(index, kind) => return self.constant(index, kind, access),
            _ => unreachable!("no other bytecode names a static"),
        };
        let field = self.machine.runtime.resolve_field(self.thread, self.method, index, true, is_put)?;
        self.require_initialized(self.machine.runtime.classes.field(field).class)?;
        Ok(form(Static { address: self.machine.runtime.classes.field(field).offset, ..access }))
    }

    /// An object is kept in a root cell, which is read just as a static is.
    fn constant(&mut self, index: classfile::CpIndex, kind: Kind, access: Static) -> Attempt<Instruction> {
        Ok(match self.machine.runtime.resolve_constant(self.thread, self.holder, index)? {
            Resolved::Object(cell) => GetStaticReference(Static { address: cell.0, ..access }),
            Resolved::Primitive(value) => {
                Instruction::word(access.value, self.machine.convention().to_word(kind, value))
            }
            _ => unreachable!("a constant resolves to an object or a number"),
        })
    }

    fn allocation(&mut self, allocation: Allocation) -> Attempt<Instruction> {
        let runtime = &mut *self.machine.runtime;
        let (form, class): (Constructor<Allocation>, _) = match self.bytecode.op {
            Op::New(index) => {
                let class = runtime.resolve_class(self.thread, self.holder, index)?;
                if !runtime.classes[class].is_concrete() || runtime.classes[class].is_array() {
                    return Err(Interrupt::throw("java/lang/InstantiationError", runtime.classes.class_name(class)));
                }
                self.require_initialized(class)?;
                (New, class)
            }
            Op::NewArray(element) => (NewArray, runtime.classes.primitive_array(element)),
            Op::NewObjectArray(index) => {
                let element = runtime.resolve_class(self.thread, self.holder, index)?;
                (NewArray, runtime.array_of(element)?)
            }
            _ => unreachable!("no other bytecode allocates in one piece"),
        };
        let class = self.machine.runtime.classes[class].record;
        Ok(form(Allocation { class, size: self.machine.runtime.heap.get(class.at(class_record::SIZE)), ..allocation }))
    }

    fn tested_class(&self) -> (classfile::CpIndex, Constructor<TypeTest>) {
        match self.bytecode.op {
            Op::CheckCast(index) => (index, CheckCast),
            Op::InstanceOf(index) => (index, InstanceOf),
            _ => unreachable!("no other bytecode tests a type"),
        }
    }

    /// A null passes without the class being loaded, and so the instruction stays unlinked.
    fn is_needless(&self, test: TypeTest) -> bool {
        let is_null = self.machine.threads.stack.get(self.machine.address_of(test.object)) as u32 == 0;
        is_null && self.machine.runtime.resolved_class(self.holder, self.tested_class().0).is_none()
    }

    fn pass_null(&mut self, test: TypeTest) -> Next {
        if test.counters.0 != 0 {
            profile::count_type(&mut self.machine.runtime.heap, test.counters, Ref::NULL);
        }
        if let Op::InstanceOf(_) = self.bytecode.op {
            return Next::Return(Some(Kind::Int), false.into());
        }
        self.machine.park_at(Instruction::after(self.machine.pc()));
        Next::Run
    }

    fn type_test(&mut self, test: TypeTest) -> Attempt<Instruction> {
        let (index, form) = self.tested_class();
        let class = self.machine.runtime.resolve_class(self.thread, self.holder, index)?;
        Ok(form(TypeTest { class: self.machine.runtime.classes[class].record, ..test }))
    }

    fn call(&mut self, call: Invocation) -> Attempt<Instruction> {
        let Op::Invoke(kind, index) = self.bytecode.op else { unreachable!("no other bytecode calls") };
        let runtime = &mut *self.machine.runtime;
        let (form, linkage): (Constructor<Invocation>, u32) =
            match runtime.resolve_call(self.thread, self.method, self.bytecode.bci, kind, index)? {
                Linkage::Direct(method) => {
                    (self.direct_call(kind, method)?, self.machine.runtime.classes.method(method).record.0)
                }
                Linkage::Virtual { index, .. } => (InvokeVirtual, index),
                Linkage::Interface { interface, index, .. } => {
                    (InvokeInterface, pair(runtime, runtime.classes[interface].record.0, index)?)
                }
                Linkage::Adapter { method, appendix } => (
                    if kind == InvokeKind::Dynamic { InvokeDynamic } else { InvokeHandle },
                    pair(runtime, runtime.classes.method(method).record.0, appendix.unwrap_or_default().0)?,
                ),
                Linkage::Handle(linker) => {
                    (InvokeLinker, LinkerCall { linker, slots: self.machine.interpreting().1.pops.into() }.linkage())
                }
            };
        Ok(form(Invocation { linkage, ..call }))
    }

    fn direct_call(&mut self, kind: InvokeKind, method: MethodId) -> Attempt<Constructor<Invocation>> {
        let runtime = &*self.machine.runtime;
        let is_empty =
            runtime.classes.holder(method).superclass.is_none() && runtime.classes.method_info(method).is_constructor();
        Ok(match kind {
            InvokeKind::Static | InvokeKind::Dynamic => {
                self.require_initialized(runtime.classes.method(method).class)?;
                InvokeStatic
            }
            InvokeKind::Special if is_empty => InvokeEmpty,
            InvokeKind::Special => InvokeSpecial,
            InvokeKind::Virtual | InvokeKind::Interface => InvokeFinal,
        })
    }

    /// The thread that is initialising a class may use it before that is done.
    fn require_initialized(&mut self, class: ClassId) -> Attempt<()> {
        let Machine { runtime, code, threads, .. } = self.machine;
        runtime.initialize(self.thread, class)?;
        if !runtime.classes[class].is_initialized() {
            code.interpreted.link_provisionally(threads.stack.pc(), class);
        }
        Ok(())
    }
}

/// The address of two words, for a call that needs more than its instruction holds.
fn pair(runtime: &mut Runtime, first: u32, second: u32) -> Attempt<u32> {
    let pair = runtime.heap.allocate_fixed(8).map_err(record::out_of_code_space)?;
    runtime.heap.set(pair.0, first);
    runtime.heap.set(pair.at(4), second);
    Ok(pair.0)
}
