//! The inner loop: every operation that stays within one frame.

use super::Reason;
use super::expansions::fast_path;
use super::probe::Probe;
use crate::classfile::Kind;
use crate::compiler::ir::BinaryOp;
use crate::engine::code::compiled::arithmetic::{binary, unary};
use crate::engine::code::compiled::operands::{Operand, Operands};
use crate::engine::code::compiled::program::{Edge, Instruction, Op, Position, Program, part};
use crate::engine::executing::slow_paths::unlock;
use crate::engine::threads::Meter;
use crate::frames::Arguments;
use crate::heap::{Cell, HeapFull, Ref, Value};
use crate::runtime::{Runtime, ThreadId};
use smallvec::SmallVec;

/// What happens next in the youngest frame.
pub(super) enum Action {
    Enter,
    Run(Position),
    /// A loop is about to go round, with fuel to spare.
    Loop(Position),
    /// The call's arguments have been gathered.
    Call(Position),
    Returned(Position, Value),
    Caught(Position, Ref),
    Return(Position, Value),
    Throw(Position, Ref),
    Exit(Position, Reason),
}

/// One frame's code and words, and what its operations act on.
pub(super) struct Straight<'a> {
    pub program: &'a Program,
    pub words: Operands<'a>,
    pub runtime: &'a mut Runtime,
    pub thread: ThreadId,
    pub meter: &'a mut Meter,
    pub arguments: &'a mut Arguments,
    /// Whether to stop at each loop header, where emitted wasm may take over.
    pub offer_loops: bool,
    pub probe: Option<&'a mut dyn Probe>,
}

impl Straight<'_> {
    /// Runs from `start` until an operation needs more than this frame, or for just one if `SINGLE`.
    pub fn run<const SINGLE: bool>(&mut self, start: Position) -> Action {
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
                Op::IsSubtype => {
                    let quick = fast_path(&program.expansions[extra as usize], [x, y], heap).map(|holds| holds != 0);
                    let holds = quick.unwrap_or_else(|| self.runtime.check_subtype(record(x), record(y)));
                    self.words.set(to, holds.into());
                }
                Op::New(_) | Op::NewArray(_) | Op::NewMultiArray => match self.allocate(at, op, x, extra) {
                    Ok(object) => self.words.set(to, object.into()),
                    Err(why) => return Action::Exit(at, why),
                },
                Op::Lock => {
                    if let Err(blocked) = self.runtime.monitor_enter(self.thread, x.reference()) {
                        return Action::Exit(at, Reason::Interrupted(blocked));
                    }
                }
                Op::Unlock => unlock(self.runtime, self.thread, x.reference()),
                Op::Guard(test, _) if test.holds(x, y) => {}
                Op::Guard(_, trap) | Op::Deoptimize(trap) => return Action::Exit(at, Reason::Trap(trap)),
                Op::Poll | Op::LoopPoll if self.meter.is_empty() => return Action::Exit(at, Reason::Poll),
                Op::LoopPoll if self.offer_loops => return Action::Loop(at),
                Op::Poll | Op::LoopPoll | Op::Caught => {}
                Op::Call => {
                    let arguments = part(&program.lists, &program.calls[extra as usize].arguments);
                    self.arguments.clear();
                    self.arguments.extend(arguments.iter().map(|&argument| self.words.get_word(argument)));
                    return Action::Call(at);
                }
                Op::Jump => next = self.jump(&program.edges[extra as usize]),
                Op::Branch(test) => next = self.follow(extra + u32::from(!test.holds(x, y))),
                Op::Switch => {
                    let switch = &program.switches[extra as usize];
                    let found = switch.cases.binary_search_by_key(&x.int(), |&(key, _)| key);
                    next = self.follow(found.map_or(switch.default, |index| switch.cases[index].1));
                }
                Op::Return => return Action::Return(at, x),
                Op::Throw => return Action::Throw(at, x.reference()),
                Op::Unreachable => unreachable!("a call that raises an exception has returned"),
            }
            if SINGLE {
                return Action::Exit(next, Reason::Stepped);
            }
            at = next;
        }
    }

    /// Takes an edge that brings no arguments.
    #[inline(always)]
    pub fn follow(&mut self, edge: u32) -> Position {
        let edge = &self.program.edges[edge as usize];
        self.enter_block(edge.to, edge.cost)
    }

    #[inline(always)]
    pub fn enter_block(&mut self, start: Position, cost: i32) -> Position {
        self.meter.spend(cost);
        if let Some(probe) = &mut self.probe {
            std::hint::cold_path();
            probe.block(start, cost);
        }
        start
    }

    #[inline(always)]
    fn jump(&mut self, edge: &Edge) -> Position {
        let moves = part(&self.program.moves, &edge.moves);
        if edge.tangled {
            self.move_all_at_once(moves);
        } else {
            for &(to, from) in moves {
                self.words.set(to, self.words.get_word(from));
            }
        }
        self.enter_block(edge.to, edge.cost)
    }

    #[inline(never)]
    fn move_all_at_once(&mut self, moves: &[(Operand, Operand)]) {
        let values: SmallVec<[Value; 16]> = moves.iter().map(|&(_, from)| self.words.get_word(from)).collect();
        for (&(to, _), value) in moves.iter().zip(values) {
            self.words.set(to, value);
        }
    }

    #[inline(never)]
    fn allocate(&mut self, at: Position, op: Op, x: Value, extra: u32) -> Result<Ref, Reason> {
        if let Some(probe) = &mut self.probe {
            probe.operation(at, self.runtime, self.meter);
        }
        let heap = &mut self.runtime.heap;
        if !matches!(op, Op::NewMultiArray)
            && let Some(object) = fast_path(&self.program.expansions[extra as usize], [x, Value::VOID], heap)
        {
            return Ok(Ref(object));
        }
        if heap.wants_collection() {
            return Err(Reason::CollectionDue);
        }
        let object = match op {
            Op::New(class) => heap.new_instance(self.runtime.classes[class].record),
            Op::NewArray(class) => heap.new_array(self.runtime.classes[class].record, x.int() as u32),
            _ => {
                let class = self.runtime.heap.class_at(record(x));
                let lengths = part(&self.program.lists, &self.program.calls[extra as usize].arguments);
                let lengths: SmallVec<[i32; 4]> = lengths.iter().map(|&length| self.words.get(length).int()).collect();
                self.runtime.new_multi_array(class, &lengths).map_err(|_| HeapFull)
            }
        };
        // Otherwise it would depend on the host's slices whether the next poll or the next allocation collects.
        if self.runtime.heap.wants_collection() {
            self.meter.drain(&mut self.runtime.steps);
        }
        object.map_err(|HeapFull| Reason::HeapFull)
    }
}

fn record(value: Value) -> Cell {
    Cell(value.0 as u32)
}
