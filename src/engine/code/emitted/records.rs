//! The records that the frames of emitted code keep in the exchange, the oldest at its end.
//!
//! Each frame notes its position before it calls, so that an exception can get its stack trace at no further cost.
//! When the code has to stop, a compiled frame adds its live values, and an interpreted one has its words there already.
//! A function can take the frame up again from there, or else it is built on the virtual stack.

use super::Emitted;
use super::templates::{Cause, RecordShape, Template};
use crate::classfile::Kind;
use crate::compiler::wasm::abi::{exchange::*, frame_record};
use crate::engine::code::compiled::arithmetic::tidy;
use crate::engine::code::compiled::{CodeId, Installed, Position};
use crate::engine::code::interpreted::Decoded;
use crate::frames::{Addr, Arguments, CompiledBases, Convention, Pc, Slot, Stack, Words};
use crate::heap::{Cell, Ref, Value};
use crate::runtime::MethodId;

/// Set in the number of an interpreted frame's code, the rest of which is the method's.
pub(super) const INTERPRETED: u32 = 1 << 31;

/// What a record says of its frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recorded {
    Compiled(CodeId, Position),
    Interpreted(MethodId, Pc),
}

/// Why the youngest frame has stopped.
#[derive(Clone, Copy, Debug, Default)]
pub enum Stop {
    /// Compiled code has left an operation to the stepper.
    #[default]
    Operation,
    Instruction(Cause),
    /// It is to call the method that has this record, or 0 if it has found none.
    Call(Cell),
    Returned(Value),
    Threw(Ref),
}

/// A run of emitted code that is under way, or whose frames have been written down.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// Whether its oldest frame is on the virtual stack too, where it is out of date.
    pub has_frame: bool,
    pub stop: Stop,
}

impl Emitted {
    #[inline(always)]
    pub fn begin_run(&mut self, has_frame: bool) {
        self.running = Some(Run { has_frame, stop: Stop::Operation });
    }

    /// Notes that the frame with the record at `top` has stopped, and that the others are to write themselves down.
    #[inline]
    pub fn stop(&mut self, stop: Stop, fuel: i32, top: u32) {
        self.running.as_mut().expect("emitted code is running").stop = stop;
        self.exchange().set(FUEL, fuel);
        self.exchange().set(YOUNGEST, top);
    }

    /// The last stop, which is forgotten, since compiled code does not say when it stops for an operation.
    #[inline]
    pub fn take_stop(&mut self) -> Stop {
        std::mem::take(&mut self.running.as_mut().expect("emitted code is running").stop)
    }

    #[inline(always)]
    pub fn end_run(&mut self, steps: u64) {
        self.statistics.steps += steps;
        self.running = None;
    }

    /// Where the youngest record starts, once a frame has stopped or has called a leaf.
    #[inline]
    pub fn youngest(&self) -> u32 {
        self.exchange().offset_of(self.exchange().get(YOUNGEST))
    }

    #[inline]
    pub fn recorded(&self, top: u32) -> Recorded {
        let [position, code]: [u32; 2] =
            [frame_record::POSITION, frame_record::CODE].map(|at| self.exchange().get(top + at));
        match code & INTERPRETED {
            0 => Recorded::Compiled(CodeId::from_raw(code), Position(position)),
            _ => Recorded::Interpreted(MethodId::from_raw(code - INTERPRETED), Pc(position)),
        }
    }

    /// How far a record reaches, which is what its frame takes from the stack's budget.
    #[inline]
    pub fn charge(&self, frame: Recorded) -> u32 {
        match frame {
            Recorded::Compiled(code, _) => self.functions[code.index()].charge,
            Recorded::Interpreted(method, _) => self.template_with_frames(method).shape.charge,
        }
    }

    pub fn template_with_frames(&self, method: MethodId) -> &Template {
        self.template(method).expect("a template is kept while it has records")
    }

    /// Where each record is and what it says, the youngest first.
    pub fn records(&self) -> impl Iterator<Item = (u32, Recorded)> {
        let record_at = |top| (top < SIZE).then(|| (top, self.recorded(top)));
        std::iter::successors(record_at(self.youngest()), move |&(top, frame)| record_at(top + self.charge(frame)))
    }

    /// The frames of the code that is calling a leaf, and how many of the virtual stack's they stand in for.
    pub fn running_frames(&self) -> Option<(impl Iterator<Item = Recorded>, usize)> {
        self.running.map(|run| (self.records().map(|(_, frame)| frame), run.has_frame.into()))
    }
}

/// Compiled frames. Each of these acts on the youngest frame of the stack, and on the record at `top`.
impl Emitted {
    pub fn restore_values(
        &self,
        top: u32,
        (installed, at): (&Installed, Position),
        stack: &mut Stack,
        bases: CompiledBases,
    ) {
        for (offset, address, kind) in live_words(installed, at, bases) {
            stack.set(address, tidy(kind, Value(self.exchange().get(top + offset))).0);
        }
    }

    pub fn record_values(
        &self,
        top: u32,
        (installed, at): (&Installed, Position),
        stack: &Stack,
        bases: CompiledBases,
    ) {
        for (offset, address, _) in live_words(installed, at, bases) {
            self.exchange().set(top + offset, stack.get(address));
        }
    }

    /// The arguments of the call at which the youngest frame has stopped.
    pub fn pending_arguments(&self, Installed { compilation, program, .. }: &Installed, at: Position) -> Arguments {
        let call = program.node(compilation, at).expect("the frame stands at a call");
        let kinds = compilation.graph.nodes[call].inputs.iter().map(|&input| compilation.graph.kind(input));
        kinds.zip(0..).map(|(kind, index)| tidy(kind, Value(self.exchange().get(ARGUMENTS + 8 * index)))).collect()
    }
}

/// Each value that is live at a safepoint: its offset in the record, its word and its kind.
fn live_words(installed: &Installed, at: Position, bases: CompiledBases) -> impl Iterator<Item = (u32, Addr, Kind)> {
    let compilation = &installed.compilation;
    let safepoint = installed.program.safepoint(at).expect("emitted code stops only at safepoints");
    compilation.graph.safepoints[safepoint].live.iter().enumerate().map(move |(index, &value)| {
        let location = compilation.locations[value].expect("a live value has a location");
        (frame_record::word(index), bases.address(location), compilation.graph.kind(value))
    })
}

/// Interpreted frames, with so many `operands`.
impl Emitted {
    pub fn restore_words(
        &self,
        top: u32,
        (decoded, operands): (&Decoded, u16),
        stack: &mut Stack,
        convention: &dyn Convention,
    ) {
        let (shape, prologue) = (&self.template_with_frames(decoded.method).shape, &decoded.layout.prologue);
        if shape.monitors > 0 {
            let most_held: u32 = self.exchange().get(top + RecordShape::MONITORS);
            for _ in convention.monitors(stack, prologue).all().count() as u32..most_held {
                convention.add_monitor(stack, 0);
            }
            for (index, word) in (1..).zip(convention.monitors(stack, prologue).all()) {
                stack.set(word, self.exchange().get(top + RecordShape::MONITORS + 8 * index));
            }
        }
        let bases = convention.interpreted_bases(stack);
        for slot in slots(shape, decoded, operands) {
            stack.set(bases.address(slot), self.exchange().get(top + shape.offset(slot)));
        }
    }

    /// Returns false if the frame has more monitors than its record has room for.
    pub fn record_words(
        &self,
        top: u32,
        (decoded, operands): (&Decoded, u16),
        stack: &Stack,
        convention: &dyn Convention,
    ) -> bool {
        let shape = &self.template_with_frames(decoded.method).shape;
        if shape.monitors > 0 {
            let monitors = convention.monitors(stack, &decoded.layout.prologue);
            let count = monitors.all().count() as u64;
            if count > shape.monitors.into() {
                return false;
            }
            let words =
                [count].into_iter().chain(monitors.all().map(|word| stack.get(word))).chain(std::iter::repeat(0));
            for (index, word) in (0..=shape.monitors).zip(words) {
                self.exchange().set(top + RecordShape::MONITORS + 8 * index, word);
            }
        }
        let bases = convention.interpreted_bases(stack);
        for slot in slots(shape, decoded, operands) {
            self.exchange().set(top + shape.offset(slot), stack.get(bases.address(slot)));
        }
        true
    }
}

fn slots<'a>(shape: &'a RecordShape, decoded: &'a Decoded, operands: u16) -> impl Iterator<Item = Slot> + 'a {
    shape.locals.iter().copied().chain((0..operands).map(|depth| decoded.layout.operand_word(depth)))
}
