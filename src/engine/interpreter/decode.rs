//! Turns a method's bytecode into instructions.

use super::decoded::Promise;
use super::emitter::Emitter;
use super::select::{self, SHUFFLES};
use super::{Decoded, Instruction, Opcode};
use crate::classfile::{self, BlockId, Condition, FieldType, Flow, InvokeKind, Kind, Op, StackOp, Switch};
use crate::engine::record;
use crate::frames::{Convention, Layout, LocalUse, MethodShape, Slot};
use crate::heap::{HeapFull, Value};
use crate::runtime::{MethodId, Pragmas, Runtime};
use std::sync::OnceLock;

/// What a call of a native method costs, beyond the call itself.
const NATIVE_COST: u16 = 20;

impl Decoded {
    /// Decodes a method into the fixed area. `flow` is `None` for a native one. Given its `fused` decoding, or if it
    /// has subroutines, the result is plain.
    pub fn new(
        runtime: &mut Runtime,
        convention: &'static dyn Convention,
        method: MethodId,
        flow: Option<&Flow>,
        fused: Option<&Decoded>,
    ) -> Result<Decoded, HeapFull> {
        let layout = convention.layout(&shape(runtime, method, flow));
        let plain = fused.is_some() || flow.is_some_and(Flow::has_subroutines);
        let boolean_array = runtime.classes.primitive_array(FieldType::Boolean);
        let flags = runtime.classes.method(method).flags;
        let mut decoder = Decoder {
            out: Emitter::new(&layout, flow.map_or(3, |flow| flow.all_instructions().len())),
            convention,
            layout: &layout,
            plain,
            countdown: runtime.classes.method(method).record.at(record::LOOP_COUNTDOWN),
            boolean_array: runtime.classes[boolean_array].record.0,
            // Javac narrows what it returns, but other code may not have.
            narrowed_result: runtime
                .classes
                .method_info(method)
                .signature
                .result
                .filter(|_| !runtime.classes.holder(method).is_jdk()),
            synchronized: flags.is_synchronized(),
            locks: flags.is_synchronized() || flow.is_some_and(|flow| lock_sites(flow) > 0),
            labels: vec![0; flow.map_or(0, |flow| flow.blocks.len())],
            back_edges: Vec::new(),
            tables: Vec::new(),
        };
        if flags.is_synchronized() {
            decoder.out.emit(match flags.is_static() {
                true => Instruction::bare(Opcode::LockClass),
                false => Instruction::new(Opcode::LockMethod, Slot(0), layout.local(0, Kind::Reference), 0),
            });
        }
        match flow {
            Some(flow) => decoder.bytecode(flow, fused),
            None => decoder.native(runtime.classes.method_info(method).signature.result_kind()),
        }

        let Decoder { out: Emitter { instructions, points, outstanding, .. }, mut labels, tables, locks, .. } = decoder;
        let code_bytes = Decoded::HEADER_BYTES + instructions.len() as u32 * Instruction::BYTES;
        let start = runtime.heap.allocate_fixed(code_bytes + 8 * tables.len() as u32)?.0;
        let address = |label: i32| start + Decoded::HEADER_BYTES + labels[label as usize] * Instruction::BYTES;
        for (at, (key, label)) in (start + code_bytes..).step_by(8).zip(tables) {
            runtime.heap.set(at, key);
            runtime.heap.set(at + 4, address(label));
        }
        let relocate = |mut instruction: Instruction| {
            let within = |first: Opcode, last: Opcode| (first as u16..=last as u16).contains(&(instruction.op as u16));
            if within(Opcode::IfEq, Opcode::Loop) {
                instruction.a = address(instruction.a) as i32;
            } else if within(Opcode::DenseSwitch, Opcode::SparseSwitch) {
                instruction.a = (start + code_bytes) as i32 + 8 * instruction.a;
            } else if within(Opcode::ReturnVoid, Opcode::UnlockMethod) {
                instruction.c = start as i32;
            }
            instruction
        };
        let instructions: Vec<_> = instructions.into_iter().map(relocate).collect();
        labels.truncate(flow.map_or(0, |flow| flow.blocks.len()));
        let decoded =
            Decoded { method, layout, plain, locks, start, points, outstanding, blocks: labels, flow: OnceLock::new() };
        decoded.write_prologue(&mut runtime.heap);
        (0..).zip(instructions).for_each(|(index, each)| each.write(&mut runtime.heap, decoded.pc(index)));
        if runtime.profiles.is_profiled(method) {
            decoded.attach_profile(runtime);
        }
        Ok(decoded)
    }
}

fn lock_sites(flow: &Flow) -> u16 {
    flow.all_instructions().iter().filter(|each| matches!(each.op, Op::MonitorEnter)).count() as u16
}

fn shape(runtime: &Runtime, method: MethodId, flow: Option<&Flow>) -> MethodShape {
    let (info, pragmas) = (runtime.classes.method_info(method), runtime.classes.pragmas(method));
    let (max_locals, max_stack) = match flow.and(info.code.as_ref()) {
        Some(code) => (code.max_locals, code.max_stack),
        None => (info.argument_slots(), Kind::Long.slots()),
    };
    let mut shape = MethodShape {
        id: method.raw(),
        parameters: info.argument_kinds().collect(),
        locals: vec![LocalUse::default(); max_locals.into()],
        max_stack,
        passes_appendix: false,
        monitors: flow.map_or(0, lock_sites) + u16::from(info.flags.is_synchronized()),
        no_registers: pragmas.contains(Pragmas::NO_REGISTERS),
        saves_all_registers: pragmas.contains(Pragmas::SAVE_LS_REGISTERS),
    };
    for instruction in flow.map_or(&[][..], Flow::all_instructions) {
        match instruction.op {
            Op::Store(kind, local) => shape.locals[usize::from(local)].add(kind),
            Op::Invoke(kind @ (InvokeKind::Dynamic | InvokeKind::Virtual), index) => {
                shape.passes_appendix |= runtime.is_handle_call(runtime.classes.method(method).class, kind, index);
            }
            _ => {}
        }
    }
    shape
}

/// The block that control runs into from the end of `block`, with no instruction to take it there.
fn falls_into(flow: &Flow, block: BlockId) -> Option<BlockId> {
    let runs_on = flow.instructions(block).last().is_some_and(|last| !last.op.ends_block());
    flow.blocks[block].successors.first().copied().filter(|&next| runs_on && next == block + 1)
}

struct Decoder<'a> {
    out: Emitter<'a>,
    convention: &'static dyn Convention,
    layout: &'a Layout,
    plain: bool,
    countdown: u32,
    boolean_array: u32,
    narrowed_result: Option<FieldType>,
    synchronized: bool,
    locks: bool,
    /// The first instruction of each block, and after those the `Loop` of each conditional back edge.
    labels: Vec<u32>,
    back_edges: Vec<BlockId>,
    /// The rows of all switch tables: a key and a label.
    tables: Vec<(i32, i32)>,
}

impl Decoder<'_> {
    fn native(&mut self, result: Option<Kind>) {
        self.out.finish(Instruction::bare(Opcode::Native), result);
        self.out.stand_at(Flow::ENTRY, 0, result.map_or(0, Kind::slots));
        self.leave(result);
        self.out.instructions[0].cost = NATIVE_COST;
    }

    fn bytecode(&mut self, flow: &Flow, fused: Option<&Decoded>) {
        for (id, block) in flow.blocks.iter_enumerated() {
            self.labels[id.index()] = self.out.instructions.len() as u32;
            self.out.begin_block(block.entry.stack.len());
            for instruction in flow.instructions(id) {
                self.out.stand_at(id, instruction.bci, instruction.pops);
                if self.plain || self.out.is_crowded() {
                    self.out.keep_all();
                }
                if self.plain {
                    let way_back = fused.filter(|_| instruction.bci == block.start).map(|fused| fused.block_start(id));
                    self.out.emit(Instruction {
                        a: way_back.map_or(0, |pc| pc.0 as i32),
                        ..Instruction::bare(Opcode::Mark)
                    });
                }
                self.translate(flow, id, instruction);
            }
            self.end_block(flow, id);
        }
        for target in std::mem::take(&mut self.back_edges) {
            self.labels.push(self.out.instructions.len() as u32);
            self.close_loop(flow, target);
        }

        let mut cost = 0u32;
        for (id, block) in flow.blocks.iter_enumerated().rev() {
            cost = block.cost.saturating_add(falls_into(flow, id).map_or(0, |_| cost));
            self.out.instructions[self.labels[id.index()] as usize].cost = cost.try_into().unwrap_or(u16::MAX);
        }
        self.out.instructions[0].cost = self.out.instructions[self.labels[0] as usize].cost;
    }

    fn end_block(&mut self, flow: &Flow, id: BlockId) {
        let Some(last) = flow.instructions(id).last().filter(|last| last.op.falls_through()) else { return };
        let Some(&next) = flow.blocks[id].successors.last() else { return };
        self.out.stand_at(next, flow.blocks[next].start, 0);
        self.out.keep_all();
        if next != id + 1 {
            // Only copies of a subroutine come between a block and the one that follows it in the bytecode.
            self.out.emit(Instruction { a: next.index() as i32, ..Instruction::bare(Opcode::Goto) });
        } else if self.out.block_is_empty() && !last.op.ends_block() {
            // A block's cost is kept in its first instruction, so it must have one.
            self.out.emit(Instruction::bare(Opcode::Nop));
        }
    }

    /// A back edge stands for the loop's header, which is where OSR takes the frame from.
    fn close_loop(&mut self, flow: &Flow, header: BlockId) {
        self.out.begin_block(flow.blocks[header].entry.stack.len());
        self.out.stand_at(header, flow.blocks[header].start, 0);
        self.out.emit(Instruction::new(Opcode::Loop, Slot(header.index() as i32), Slot(self.countdown as i32), 0));
    }

    /// The label for the `index`th way out of a block.
    fn label(&mut self, flow: &Flow, from: BlockId, index: usize) -> i32 {
        let to = flow.blocks[from].successors[index];
        if flow.blocks[to].start > flow.blocks[from].start {
            return to.index() as i32;
        }
        self.back_edges.push(to);
        (flow.blocks.len() + self.back_edges.len() - 1) as i32
    }

    fn jump(&mut self, flow: &Flow, from: BlockId) {
        let to = flow.blocks[from].successors[0];
        self.out.keep_all();
        if flow.blocks[to].start > flow.blocks[from].start {
            self.out.emit(Instruction { a: to.index() as i32, ..Instruction::bare(Opcode::Goto) });
        } else {
            self.close_loop(flow, to);
        }
    }

    fn branch(&mut self, flow: &Flow, from: BlockId, op: Opcode, left: Slot, right: i32) {
        self.out.keep_beneath();
        let target = Slot(self.label(flow, from, 0));
        self.counted(Instruction::new(op, target, left, right), None);
    }

    fn switch(&mut self, flow: &Flow, from: BlockId, switch: &Switch) {
        let (value, table) = (self.out.source(0, Kind::Int), Slot(self.tables.len() as i32));
        self.out.keep_beneath();
        for (index, key) in switch.cases.iter().map(|&(key, _)| key).chain([0]).enumerate() {
            let label = self.label(flow, from, index);
            self.tables.push((key, label));
        }
        let dense = switch.cases.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0);
        let op = if dense { Opcode::DenseSwitch } else { Opcode::SparseSwitch };
        self.counted(Instruction::new(op, table, value, switch.cases.len() as i32), None);
    }

    fn counted(&mut self, instruction: Instruction, result: Option<Kind>) {
        self.out.finish(instruction, result);
        self.out.count_last();
    }

    fn constant(&mut self, kind: Kind, value: impl Into<Value>) {
        self.out.push(kind, Promise::Word(self.convention.to_word(kind, value.into())));
    }

    fn int_constant(&self, offset: u16) -> Option<i32> {
        self.out.constant(offset).map(|word| self.convention.to_value(Kind::Int, word).int())
    }

    /// An instruction that reads one operand, or two.
    fn reading(&mut self, op: Opcode, first: Kind, second: Option<Kind>) -> Instruction {
        let left = self.out.source(0, first);
        Instruction::new(op, Slot(0), left, second.map_or(0, |kind| self.out.source(first.slots(), kind).0))
    }

    fn leave(&mut self, result: Option<Kind>) {
        let narrowing = match self.narrowed_result.filter(|_| result == Some(Kind::Int)) {
            Some(FieldType::Boolean) => Some(Opcode::AndConstant),
            narrow => narrow.filter(|field| field.size() < 4).map(|field| select::convert(Kind::Int, field)),
        };
        let mut value = result.map_or(Slot(0), |kind| self.out.source(0, kind));
        if let Some(op) = narrowing {
            value = self.out.keep_all();
            self.out.emit(Instruction::new(op, value, value, 1));
        }
        if self.locks {
            self.out.emit(Instruction { d: self.synchronized.into(), ..Instruction::bare(Opcode::UnlockMethod) });
        }
        self.out.finish(Instruction::new(select::returning(result), Slot(0), value, 0), None);
    }

    fn translate(&mut self, flow: &Flow, block: BlockId, bytecode: &classfile::Instruction) {
        use Kind::{Int, Reference};
        let result = bytecode.pushes;
        let instruction = match bytecode.op {
            Op::Nop => return,
            Op::ConstNull => return self.constant(Reference, Value::NULL),
            Op::ConstInt(value) => return self.constant(Int, value),
            Op::ConstLong(value) => return self.constant(Kind::Long, value),
            Op::ConstFloat(value) => return self.constant(Kind::Float, value),
            Op::ConstDouble(value) => return self.constant(Kind::Double, value),
            Op::Load(kind, local) => return self.out.push(kind, Promise::Copy(self.layout.local(local, kind))),
            Op::Store(kind, local) => return self.out.store(kind, self.layout.local(local, kind)),
            Op::Increment(local, amount) => {
                self.out.keep_all();
                let local = self.layout.local(local, Int);
                Instruction::new(Opcode::AddConstant, local, local, amount.into())
            }
            Op::Stack(StackOp::Pop | StackOp::Pop2) => return self.out.pop(bytecode.pops.into()),
            Op::Stack(StackOp::Dup | StackOp::Dup2) => return self.out.duplicate(bytecode.pops.into()),
            Op::Stack(op) => {
                let (first, (taken, put_back)) = (self.out.keep_all(), op.shuffle());
                let instruction = Instruction::new(Opcode::Shuffle, Slot(0), first, select::number_in(&SHUFFLES, op));
                return self.out.shuffle(instruction, put_back.len() - taken);
            }

            Op::Binary(kind, op) => {
                let known = if kind == Int { self.int_constant(1) } else { None };
                match known.and_then(|right| select::binary_constant(op, right)) {
                    Some((op, c)) => Instruction { c, ..self.reading(op, Int, None) },
                    None => self.reading(select::binary(kind, op), kind, Some(if op.is_shift() { Int } else { kind })),
                }
            }
            Op::Negate(kind) => self.reading(select::negate(kind), kind, None),
            Op::Convert(from, to) => self.reading(select::convert(from, to), from, None),
            Op::Compare(kind, unordered) => {
                Instruction { d: unordered.into(), ..self.reading(select::compare(kind), kind, Some(kind)) }
            }

            Op::IfZero(condition, _) | Op::IfInts(condition, _) => {
                let left = self.out.source(0, Int);
                let (op, right) = match if bytecode.pops == 1 { Some(0) } else { self.int_constant(1) } {
                    Some(right) => (select::branch_constant(condition), right),
                    None => (select::branch(condition), self.out.source(1, Int).0),
                };
                return self.branch(flow, block, op, left, right);
            }
            Op::IfNull(condition, _) => {
                let op = if condition == Condition::Eq { Opcode::IfNull } else { Opcode::IfNotNull };
                let object = self.out.source(0, Reference);
                return self.branch(flow, block, op, object, 0);
            }
            Op::IfRefs(condition, _) => {
                let op = if condition == Condition::Eq { Opcode::IfSame } else { Opcode::IfNotSame };
                let (left, right) = (self.out.source(0, Reference), self.out.source(1, Reference));
                return self.branch(flow, block, op, left, right.0);
            }
            // Each copy of a subroutine knows where it returns to, so the address is there only to be seen.
            Op::Jsr(_) => {
                self.constant(Reference, bytecode.next as i32);
                return self.jump(flow, block);
            }
            Op::Goto(_) | Op::Ret(_) => return self.jump(flow, block),
            Op::Switch(ref switch) => return self.switch(flow, block, switch),
            Op::Return(kind) => return self.leave(kind),

            Op::ArrayLoad(element) => self.reading(select::load_element(element), Reference, Some(Int)),
            Op::ArrayStore(element) => {
                let access = self.reading(select::store_element(element), Reference, Some(Int));
                let store = Instruction { a: self.out.source(2, element.kind()).0, ..access };
                if element == FieldType::Reference {
                    return self.counted(store, None);
                }
                Instruction { d: self.boolean_array as i32, ..store }
            }
            Op::ArrayLength => self.reading(Opcode::ArrayLength, Reference, None),
            Op::Throw => self.reading(Opcode::Throw, Reference, None),
            Op::MonitorEnter => {
                Instruction { d: self.out.depth().into(), ..self.reading(Opcode::MonitorEnter, Reference, None) }
            }
            Op::MonitorExit => self.reading(Opcode::MonitorExit, Reference, None),
            Op::NewMultiArray(..) => Instruction::new(Opcode::NewMultiArray, Slot(0), self.out.keep_all(), 0),

            Op::Ldc(..) | Op::GetStatic(..) | Op::New(_) => Instruction::bare(Opcode::Unlinked),
            Op::GetField(..) => self.reading(Opcode::Unlinked, Reference, None),
            Op::NewArray(_) | Op::NewObjectArray(_) => self.reading(Opcode::Unlinked, Int, None),
            Op::PutStatic(_, field) => Instruction::new(Opcode::Unlinked, self.out.source(0, field.kind()), Slot(0), 0),
            Op::PutField(_, field) => {
                let access = self.reading(Opcode::Unlinked, Reference, None);
                Instruction { a: self.out.source(1, field.kind()).0, ..access }
            }
            Op::InstanceOf(_) => {
                let test = self.reading(Opcode::Unlinked, Reference, None);
                return self.counted(test, result);
            }
            Op::CheckCast(_) => {
                let test = self.reading(Opcode::Unlinked, Reference, None);
                self.out.emit(test);
                return self.out.count_last();
            }
            Op::Invoke(..) => {
                let first = self.out.keep_all();
                return self.counted(Instruction::new(Opcode::Unlinked, first, first, 0), result);
            }
        };
        self.out.finish(instruction, result);
    }
}
