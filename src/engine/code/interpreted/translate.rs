//! The instructions that each bytecode becomes.

use super::decoded::{Decoded, Deferred};
use super::emitter::Emitter;
use super::instruction::{self as format, Instruction, Instruction::*};
use super::select::{self, Constructor, SHUFFLES};
use crate::classfile::Kind::{self, Int, Reference};
use crate::classfile::{self, BinOp, BlockId, Condition, FieldType, Flow, Op, StackOp, Switch};
use crate::engine::code::record;
use crate::frames::{Convention, Layout, Pc, Slot};
use crate::heap::{Cell, Value};
use crate::runtime::{MethodId, Runtime};

/// Operands that linking, relocation or the profile fills in are left at their defaults here.
fn unset<T: Default>() -> T {
    T::default()
}

fn is_access(op: &Op) -> bool {
    use Op::*;
    matches!(op, GetField(..) | PutField(..) | GetStatic(..) | PutStatic(..) | ArrayLoad(_) | ArrayStore(_))
}

pub(super) struct Translator<'a> {
    pub out: Emitter<'a>,
    /// The first instruction of each block, and after those the `Loop` of each conditional back edge.
    pub labels: Vec<u32>,
    /// The rows of all switch tables: a key and a label.
    pub tables: Vec<(i32, Pc)>,
    back_edges: Vec<BlockId>,
    convention: &'static dyn Convention,
    layout: &'a Layout,
    countdown: u32,
    boolean_array: Cell,
    narrowed_result: Option<FieldType>,
    synchronized: bool,
    locks: bool,
}

impl<'a> Translator<'a> {
    /// `locks` says whether the method ever takes a lock.
    pub fn new(
        runtime: &Runtime,
        convention: &'static dyn Convention,
        method: MethodId,
        layout: &'a Layout,
        locks: bool,
    ) -> Self {
        let flags = runtime.classes.method(method).flags;
        let mut out = Emitter::new(layout, runtime.classes.code(method).map_or(3, |code| code.bytes.len() / 2));
        if flags.is_synchronized() && flags.is_static() {
            out.emit(LockClass(unset()));
        } else if flags.is_synchronized() {
            out.emit(LockMethod(format::Monitor { object: layout.local(0, Reference), ..unset() }));
        }
        Translator {
            out,
            labels: Vec::new(),
            tables: Vec::new(),
            back_edges: Vec::new(),
            convention,
            layout,
            countdown: runtime.classes.method(method).record.at(record::LOOP_COUNTDOWN),
            boolean_array: runtime.classes[runtime.classes.primitive_array(FieldType::Boolean)].record,
            // Javac narrows what it returns, but other code may not have.
            narrowed_result: runtime
                .classes
                .method_info(method)
                .signature
                .result
                .filter(|_| !runtime.classes.holder(method).is_jdk()),
            synchronized: flags.is_synchronized(),
            locks,
        }
    }

    pub fn native(&mut self, kind: Option<Kind>) {
        self.out.finish(Native(format::NativeBody { result: self.result_slot(kind) }), kind);
        self.out.stand_at(Flow::ENTRY, 0, kind.map_or(0, Kind::slots));
        self.leave(kind);
    }

    /// If there is a `fused` decoding, each block's first mark leads back to it.
    pub fn bytecode(&mut self, flow: &Flow, plain: bool, fused: Option<&Decoded>, polls_accesses: bool) {
        for (id, block) in flow.blocks.iter_enumerated() {
            self.labels.push(self.out.instructions.len() as u32);
            self.out.begin_block(block.entry.stack.len());
            for bytecode in flow.instructions(id) {
                self.out.stand_at(id, bytecode.bci, bytecode.pops);
                if plain || self.out.is_crowded() {
                    self.out.write_all();
                }
                let polls = polls_accesses && is_access(&bytecode.op);
                if polls {
                    self.out.emit(AccessPoll(unset()));
                }
                if plain {
                    let way_back = fused.filter(|_| bytecode.bci == block.start).map(|fused| fused.block_start(id));
                    let way_back = way_back.map(|start| if polls { Instruction::after(start) } else { start });
                    self.out.emit(Mark(format::Marker { fused: way_back.unwrap_or(Pc::NONE) }));
                }
                self.translate(flow, id, bytecode);
            }
            self.end_block(flow, id);
        }
        for header in std::mem::take(&mut self.back_edges) {
            self.labels.push(self.out.instructions.len() as u32);
            self.close_loop(flow, header);
        }
    }

    /// Bytecodes that only move values about, or that end a block.
    fn translate(&mut self, flow: &Flow, block: BlockId, bytecode: &classfile::Instruction) {
        match bytecode.op {
            Op::Nop => {}
            Op::ConstNull => self.constant(Reference, Value::NULL),
            Op::ConstInt(value) => self.constant(Int, value),
            Op::ConstLong(value) => self.constant(Kind::Long, value),
            Op::ConstFloat(value) => self.constant(Kind::Float, value),
            Op::ConstDouble(value) => self.constant(Kind::Double, value),
            Op::Load(kind, local) => self.out.push(kind, Deferred::Copy(self.layout.local(local, kind))),
            Op::Store(kind, local) => self.out.store(kind, self.layout.local(local, kind)),
            Op::Stack(StackOp::Pop | StackOp::Pop2) => self.out.pop(bytecode.pops.into()),
            Op::Stack(StackOp::Dup | StackOp::Dup2) => self.out.duplicate(bytecode.pops.into()),
            Op::Stack(op) => {
                let (first, (taken, put_back)) = (self.out.write_all(), op.shuffle());
                let shuffle = Shuffle(format::Rearrangement { first, which: select::number_in(&SHUFFLES, op) });
                self.out.shuffle(shuffle, put_back.len() - taken);
            }
            // A cast leaves its operand where it is.
            Op::CheckCast(_) => {
                let object = self.out.source(0, Reference);
                self.out.emit(UnlinkedTypeTest(format::TypeTest { object, ..unset() }));
            }

            Op::IfZero(condition, _) => {
                self.branch_on_constant(flow, block, select::branch_on_constant(condition), Int, 0)
            }
            Op::IfInts(condition, _) => match self.int_constant(1) {
                Some(right) => self.branch_on_constant(flow, block, select::branch_on_constant(condition), Int, right),
                None => self.branch(flow, block, select::branch(condition), Int),
            },
            Op::IfNull(Condition::Eq, _) => self.branch_on_constant(flow, block, IfNull, Reference, 0),
            Op::IfNull(..) => self.branch_on_constant(flow, block, IfNotNull, Reference, 0),
            Op::IfRefs(Condition::Eq, _) => self.branch(flow, block, IfSame, Reference),
            Op::IfRefs(..) => self.branch(flow, block, IfNotSame, Reference),
            // Each copy of a subroutine knows where it returns to, so the address is there only to be seen.
            Op::Jsr(_) => {
                self.constant(Reference, bytecode.next as i32);
                self.jump(flow, block);
            }
            Op::Goto(_) | Op::Ret(_) => self.jump(flow, block),
            Op::Switch(ref switch) => self.switch(flow, block, switch),
            Op::Return(kind) => self.leave(kind),

            _ => {
                let instruction = self.operation(bytecode);
                self.out.finish(instruction, bytecode.pushes);
            }
        }
    }

    /// The one instruction for any other bytecode.
    fn operation(&mut self, bytecode: &classfile::Instruction) -> Instruction {
        let result = self.result_slot(bytecode.pushes);
        let out = &mut self.out;
        match bytecode.op {
            Op::Increment(local, amount) => {
                // A deferred write may be a copy of the local's old value.
                out.write_all();
                let local = self.layout.local(local, Int);
                AddConstant(format::BinaryWithConstant { result: local, left: local, right: amount.into() })
            }
            Op::Binary(kind, op) => self.binary(kind, op, result),
            Op::Negate(kind) => select::negate(kind)(format::Unary { result, input: out.source(0, kind) }),
            Op::Convert(from, to) => select::convert(from, to)(format::Unary { result, input: out.source(0, from) }),
            Op::Compare(kind, unordered) => {
                let (left, right) = (out.source(0, kind), out.source(kind.slots(), kind));
                select::compare(kind)(format::Comparison { result, left, right, unordered: unordered.into() })
            }

            Op::ArrayLoad(element) => {
                let (array, index) = (out.source(0, Reference), out.source(1, Int));
                select::load_element(element)(format::Element { value: result, array, index })
            }
            Op::ArrayStore(element) => self.store_element(element),
            Op::ArrayLength => ArrayLength(format::Unary { result, input: out.source(0, Reference) }),
            Op::Throw => Throw(format::Exception { exception: out.source(0, Reference) }),
            Op::MonitorEnter => {
                MonitorEnter(format::Monitor { object: out.source(0, Reference), depth: out.depth().into(), ..unset() })
            }
            Op::MonitorExit => MonitorExit(format::Monitor { object: out.source(0, Reference), ..unset() }),
            Op::NewMultiArray(..) => NewMultiArray(format::Unary { result, input: out.write_all() }),

            Op::Ldc(..) | Op::GetStatic(..) => UnlinkedStatic(format::Static { value: result, ..unset() }),
            Op::PutStatic(_, field) => UnlinkedStatic(format::Static { value: out.source(0, field.kind()), ..unset() }),
            Op::GetField(..) => {
                UnlinkedField(format::Field { value: result, object: out.source(0, Reference), ..unset() })
            }
            Op::PutField(_, field) => {
                let (object, value) = (out.source(0, Reference), out.source(1, field.kind()));
                UnlinkedField(format::Field { value, object, ..unset() })
            }
            Op::New(_) => UnlinkedAllocation(format::Allocation { result, ..unset() }),
            Op::NewArray(_) | Op::NewObjectArray(_) => {
                UnlinkedAllocation(format::Allocation { result, length: out.source(0, Int), ..unset() })
            }
            Op::InstanceOf(_) => {
                UnlinkedTypeTest(format::TypeTest { result, object: out.source(0, Reference), ..unset() })
            }
            Op::Invoke(..) => UnlinkedCall(format::Invocation { result, arguments: out.write_all(), ..unset() }),
            _ => unreachable!("`translate` deals with the other bytecodes"),
        }
    }

    /// Even a void call needs somewhere harmless, since a `VarHandle` operation that is linked as void has a result.
    fn result_slot(&self, kind: Option<Kind>) -> Slot {
        self.out.result_slot(kind.unwrap_or(Int))
    }

    fn constant(&mut self, kind: Kind, value: impl Into<Value>) {
        self.out.push(kind, Deferred::Word(self.convention.to_word(kind, value.into())));
    }

    fn int_constant(&self, offset: u16) -> Option<i32> {
        self.out.constant(offset).map(|word| self.convention.to_value(Int, word).int())
    }

    fn binary(&mut self, kind: Kind, op: BinOp, result: Slot) -> Instruction {
        let known = if kind == Int { self.int_constant(1) } else { None };
        let left = self.out.source(0, kind);
        match known.and_then(|right| select::binary_with_constant(op, right)) {
            Some((form, right)) => form(format::BinaryWithConstant { result, left, right }),
            None => {
                let right = self.out.source(kind.slots(), if op.is_shift() { Int } else { kind });
                select::binary(kind, op)(format::Binary { result, left, right })
            }
        }
    }

    fn store_element(&mut self, element: FieldType) -> Instruction {
        let (array, index) = (self.out.source(0, Reference), self.out.source(1, Int));
        let value = self.out.source(2, element.kind());
        match element {
            FieldType::Boolean | FieldType::Byte => {
                StoreByte(format::ByteElement { value, array, index, boolean_array: self.boolean_array })
            }
            FieldType::Char | FieldType::Short => StoreShort(format::Element { value, array, index }),
            FieldType::Int | FieldType::Float => StoreInt(format::Element { value, array, index }),
            FieldType::Long | FieldType::Double => StoreLong(format::Element { value, array, index }),
            FieldType::Reference => StoreReference(format::ReferenceElement { value, array, index, ..unset() }),
        }
    }

    fn leave(&mut self, kind: Option<Kind>) {
        let mut value = kind.map_or(unset(), |kind| self.out.source(0, kind));
        if let Some(narrow) = self.narrowed_result.filter(|field| kind == Some(Int) && field.size() < 4) {
            value = self.out.write_all();
            self.out.emit(match narrow {
                FieldType::Boolean => AndConstant(format::BinaryWithConstant { result: value, left: value, right: 1 }),
                _ => select::convert(Int, narrow)(format::Unary { result: value, input: value }),
            });
        }
        if self.locks {
            self.out.emit(UnlockMethod(format::MethodExit { held: self.synchronized.into(), ..unset() }));
        }
        self.out.finish(select::returning(kind)(format::Return { value, ..unset() }), None);
    }

    fn branch(&mut self, flow: &Flow, from: BlockId, form: Constructor<format::Branch>, kind: Kind) {
        let (left, right) = (self.out.source(0, kind), self.out.source(1, kind));
        self.out.write_beneath();
        let target = self.label(flow, from, 0);
        self.out.finish(form(format::Branch { target, left, right, ..unset() }), None);
    }

    fn branch_on_constant(
        &mut self,
        flow: &Flow,
        from: BlockId,
        form: Constructor<format::BranchOnConstant>,
        kind: Kind,
        right: i32,
    ) {
        let left = self.out.source(0, kind);
        self.out.write_beneath();
        let target = self.label(flow, from, 0);
        self.out.finish(form(format::BranchOnConstant { target, left, right, ..unset() }), None);
    }

    fn switch(&mut self, flow: &Flow, from: BlockId, switch: &Switch) {
        let (key, table, cases) = (self.out.source(0, Int), self.tables.len() as u32, switch.cases.len() as u32);
        self.out.write_beneath();
        for (index, case) in switch.cases.iter().map(|&(case, _)| case).chain([0]).enumerate() {
            let label = self.label(flow, from, index);
            self.tables.push((case, label));
        }
        let is_dense = switch.cases.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0);
        let form = if is_dense { DenseSwitch } else { SparseSwitch };
        self.out.finish(form(format::Switch { table, key, cases, ..unset() }), None);
    }

    fn jump(&mut self, flow: &Flow, from: BlockId) {
        let to = flow.blocks[from].successors[0];
        self.out.write_all();
        if flow.blocks[to].start > flow.blocks[from].start {
            self.out.emit(Goto(format::Jump { target: Pc(to.raw()) }));
        } else {
            self.close_loop(flow, to);
        }
    }

    /// The label for the `index`th way out of a block. A way back goes through a `Loop`, which is emitted at the end.
    fn label(&mut self, flow: &Flow, from: BlockId, index: usize) -> Pc {
        let to = flow.blocks[from].successors[index];
        if flow.blocks[to].start > flow.blocks[from].start {
            return Pc(to.raw());
        }
        self.back_edges.push(to);
        Pc((flow.blocks.len() + self.back_edges.len() - 1) as u32)
    }

    /// A back edge stands for the loop's header, which is where OSR takes the frame from.
    fn close_loop(&mut self, flow: &Flow, header: BlockId) {
        self.out.begin_block(flow.blocks[header].entry.stack.len());
        self.out.stand_at(header, flow.blocks[header].start, 0);
        self.out.emit(Loop(format::BackEdge { header: Pc(header.raw()), countdown: self.countdown }));
    }

    fn end_block(&mut self, flow: &Flow, id: BlockId) {
        let Some(last) = flow.instructions(id).last().filter(|last| last.op.falls_through()) else { return };
        let Some(&next) = flow.blocks[id].successors.last() else { return };
        self.out.stand_at(next, flow.blocks[next].start, 0);
        self.out.write_all();
        if next != id + 1 {
            // Only copies of a subroutine come between a block and the one that follows it in the bytecode.
            self.out.emit(Goto(format::Jump { target: Pc(next.raw()) }));
        } else if self.out.block_is_empty() && !last.op.ends_block() {
            // A block's cost is kept in its first instruction, so it must have one.
            self.out.emit(Nop(unset()));
        }
    }
}
