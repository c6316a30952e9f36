//! The inner loop: every operation that stays within one frame.

use super::arithmetic::{binary, unary};
use super::operands::{Operand, Operands};
use super::program::{Edge, Instruction, Op, Position, Program, part};
use super::{Leave, Next};
use crate::classfile::Kind;
use crate::compiler::ir::BinaryOp;
use crate::heap::layout::{LARGE_OBJECT, NURSERY_LIMIT, NURSERY_TOP, array_size, class_record};
use crate::heap::{Cell, Heap, HeapFull, Ref, Value};
use crate::runtime::{Runtime, ThreadId};
use smallvec::SmallVec;

/// One frame's code and words, and what its operations act on.
pub(super) struct Straight<'a> {
    pub program: &'a Program,
    pub words: Operands<'a>,
    pub runtime: &'a mut Runtime,
    pub thread: ThreadId,
    pub fuel: &'a mut i32,
    pub arguments: &'a mut Vec<Value>,
    /// Whether to stop at each loop header, where emitted wasm may take over.
    pub offer_loops: bool,
}

impl Straight<'_> {
    /// Runs from `start` until an operation needs more than this frame, or for just one if `SINGLE`.
    pub fn run<const SINGLE: bool>(&mut self, start: Position) -> Next {
        let program = self.program;
        let mut at = start;
        loop {
            let Instruction { op, to, x, y, extra } = *program.instruction(at);
            let (x, y) = (self.words.get(x), self.words.get(y));
            let address = |shift: u32| (x.0 as u32).wrapping_add((y.0 as u32) << shift).wrapping_add(extra);
            let heap = &mut self.runtime.heap;
            let mut next = Position(at.0 + 1);
            match op {
                Op::AddInt => self.words.set(to, binary(BinaryOp::Add, Kind::Int, x, y)),
                Op::SubInt => self.words.set(to, binary(BinaryOp::Sub, Kind::Int, x, y)),
                Op::AndInt => self.words.set(to, binary(BinaryOp::And, Kind::Int, x, y)),
                Op::Binary(op, kind) => self.words.set(to, binary(op, kind, x, y)),
                Op::Unary(op, from, kind) => self.words.set(to, unary(op, from, kind, x)),
                Op::Compare(test) => self.words.set(to, test.holds(x, y).into()),
                Op::Select(test) => {
                    let chosen = program.lists[extra as usize + usize::from(!test.holds(x, y))];
                    self.words.set(to, self.words.get_word(chosen));
                }
                Op::LoadByte => self.words.set(to, i32::from(heap.get::<i8>(address(0))).into()),
                Op::LoadChar => self.words.set(to, i32::from(heap.get::<u16>(address(1))).into()),
                Op::LoadShort => self.words.set(to, i32::from(heap.get::<i16>(address(1))).into()),
                Op::LoadInt => self.words.set(to, heap.get::<i32>(address(2)).into()),
                Op::LoadUnsigned => self.words.set(to, Value(heap.get::<u32>(address(2)).into())),
                Op::LoadWide => self.words.set(to, Value(heap.get(address(3)))),
                Op::Store8 => heap.set(address(0), self.words.get(to).0 as u8),
                Op::Store16 => heap.set(address(1), self.words.get(to).0 as u16),
                Op::Store32 => heap.set(address(2), self.words.get(to).0 as u32),
                Op::Store64 => heap.set(address(3), self.words.get(to).0),
                Op::StoreReference => heap.set_ref(address(2), self.words.get(to).reference()),
                Op::IsSubtype => self.words.set(to, is_subtype(self.runtime, record(x), record(y)).into()),
                Op::New | Op::NewArray | Op::NewMultiArray => match self.allocate(op, x, extra) {
                    Ok(object) => self.words.set(to, object.into()),
                    Err(why) => return Next::Stop(at, why),
                },
                Op::Lock => {
                    if let Err(blocked) = self.runtime.monitor_enter(self.thread, x.reference()) {
                        return Next::Stop(at, Leave::Interrupted(blocked));
                    }
                }
                Op::Unlock => unlock(self.runtime, self.thread, x.reference()),
                Op::Guard(test, _) if test.holds(x, y) => {}
                Op::Guard(_, trap) | Op::Deoptimize(trap) => return Next::Stop(at, Leave::Trap(trap)),
                Op::Poll | Op::LoopPoll if *self.fuel <= 0 => return Next::Stop(at, Leave::Poll),
                Op::LoopPoll if self.offer_loops => return Next::Loop(at),
                Op::Poll | Op::LoopPoll | Op::Caught => {}
                Op::Call => {
                    let arguments = part(&program.lists, &program.calls[extra as usize].arguments);
                    self.arguments.clear();
                    self.arguments.extend(arguments.iter().map(|&argument| self.words.get_word(argument)));
                    return Next::Call(at);
                }
                Op::Jump => next = self.jump(&program.edges[extra as usize]),
                Op::Branch(test) => next = self.follow(extra + u32::from(!test.holds(x, y))),
                Op::Switch => {
                    let switch = &program.switches[extra as usize];
                    let found = switch.cases.binary_search_by_key(&x.int(), |&(key, _)| key);
                    next = self.follow(found.map_or(switch.default, |index| switch.cases[index].1));
                }
                Op::Return => return Next::Return(at, x),
                Op::Throw => return Next::Throw(at, x.reference()),
                Op::Unreachable => unreachable!("a call that raises an exception has returned"),
            }
            if SINGLE {
                return Next::Stop(next, Leave::Stepped);
            }
            at = next;
        }
    }

    /// Takes an edge that brings no arguments.
    #[inline(always)]
    pub fn follow(&mut self, edge: u32) -> Position {
        let edge = &self.program.edges[edge as usize];
        *self.fuel -= edge.cost;
        edge.to
    }

    #[inline(always)]
    fn jump(&mut self, edge: &Edge) -> Position {
        let moves = part(&self.program.moves, &edge.moves);
        if edge.tangled {
            self.move_all_at_once(moves);
        } else {
            moves.iter().for_each(|&(to, from)| self.words.set(to, self.words.get_word(from)));
        }
        *self.fuel -= edge.cost;
        edge.to
    }

    #[inline(never)]
    fn move_all_at_once(&mut self, moves: &[(Operand, Operand)]) {
        let values: SmallVec<[Value; 16]> = moves.iter().map(|&(_, from)| self.words.get_word(from)).collect();
        moves.iter().zip(values).for_each(|(&(to, _), value)| self.words.set(to, value));
    }

    #[inline(never)]
    fn allocate(&mut self, op: Op, x: Value, extra: u32) -> Result<Ref, Leave> {
        let heap = &mut self.runtime.heap;
        let size = match op {
            Op::New => heap.get::<u32>(extra + class_record::SIZE).into(),
            Op::NewArray => array_size(x.int() as u32, heap.get(extra + class_record::SIZE)),
            _ => u64::MAX,
        };
        // Emitted code asks only whether the object fits, and both back ends must collect at the same moments.
        if heap.wants_collection() && !fits_inline(heap, size) {
            return Err(Leave::Allocation { full: false });
        }
        let object = match op {
            Op::New => heap.new_instance(Cell(extra)),
            Op::NewArray => heap.new_array(Cell(extra), x.int() as u32),
            _ => {
                let class = self.runtime.heap.class_at(record(x));
                let lengths = part(&self.program.lists, &self.program.calls[extra as usize].arguments);
                let lengths: SmallVec<[i32; 4]> = lengths.iter().map(|&length| self.words.get(length).int()).collect();
                self.runtime.new_multi_array(class, &lengths).map_err(|_| HeapFull)
            }
        };
        object.map_err(|HeapFull| Leave::Allocation { full: true })
    }
}

pub(in crate::engine) fn fits_inline(heap: &Heap, size: u64) -> bool {
    size <= LARGE_OBJECT.into() && heap.get::<u32>(NURSERY_TOP.0) + size as u32 <= heap.get(NURSERY_LIMIT.0)
}

fn record(value: Value) -> Cell {
    Cell(value.0 as u32)
}

#[inline]
pub(in crate::engine) fn is_subtype(runtime: &mut Runtime, sub: Cell, sup: Cell) -> bool {
    runtime.heap.quick_subtype(sub, sup).unwrap_or_else(|| runtime.check_subtype(sub, sup))
}

pub(in crate::engine) fn unlock(runtime: &mut Runtime, thread: ThreadId, object: Ref) {
    runtime.monitor_exit(thread, object).expect("only code whose locks pair up is compiled");
}
