//! The records that the frames of emitted code keep in the exchange.
//!
//! Each frame notes its position before it calls, so that an exception can get its stack trace at no further cost.
//! When the code has to stop, each frame adds its live values, from which it is then built on the virtual stack.

use super::Emitted;
use crate::classfile::Kind;
use crate::compiler::wasm::abi::{self, exchange::*};
use crate::engine::code::compiled::arithmetic::tidy;
use crate::engine::code::compiled::{CodeId, Installed, Position};
use crate::frames::{Addr, Arguments, CompiledBases, Stack, Words};
use crate::heap::Value;
use smallvec::SmallVec;

/// A run of emitted code that is under way.
#[derive(Clone, Copy)]
pub(super) struct Running {
    records: Unwound,
    /// Whether its oldest frame is on the virtual stack too, where it is out of date.
    has_frame: bool,
}

/// The records of the frames that emitted code has left, from the oldest that is not yet on the virtual stack.
#[derive(Clone, Copy, Debug)]
pub struct Unwound {
    top: u32,
    /// The youngest frame has stopped because a call came back to it past the step limit.
    pub is_past_limit: bool,
}

impl Emitted {
    /// `top` is where the run's records start.
    #[inline(always)]
    pub fn begin_run(&mut self, top: u32, has_frame: bool) {
        self.running = Some(Running { records: Unwound { top, is_past_limit: false }, has_frame });
    }

    pub fn note_step_limit(&mut self) {
        self.running.as_mut().expect("emitted code is running").records.is_past_limit = true;
    }

    /// Returns the records, which mean something only if the frames have written themselves down.
    #[inline(always)]
    pub fn end_run(&mut self, steps: u32) -> Unwound {
        self.steps += u64::from(steps);
        self.running.take().expect("emitted code was running").records
    }

    /// The frames on the host's stack, the oldest first, and how many of the virtual stack's they stand in for.
    pub fn running_frames(&self) -> (SmallVec<[(CodeId, Position); 16]>, usize) {
        let mut frames = SmallVec::new();
        let Some(Running { records: Unwound { mut top, .. }, has_frame }) = self.running else { return (frames, 0) };
        while let Some(code) = self.code_at(top) {
            frames.push((code, Position(self.exchange().get(top - abi::POSITION_DEPTH))));
            top -= self.charge(code);
        }
        (frames, has_frame.into())
    }

    /// The code of the record at `top`, unless the records have ended.
    fn code_at(&self, top: u32) -> Option<CodeId> {
        let exchange = self.exchange();
        let has_ended = exchange.address() + top == exchange.get::<u32>(YOUNGEST);
        (!has_ended).then(|| CodeId::from_raw(exchange.get(top - abi::CODE_DEPTH)))
    }

    /// Moves the next record's values into the youngest frame, which belongs to `code`. Returns the frame's position,
    /// and the code of the frame that it had called.
    pub fn restore_frame(
        &self,
        frames: &mut Unwound,
        (code, installed): (CodeId, &Installed),
        stack: &mut Stack,
        bases: CompiledBases,
    ) -> (Position, Option<CodeId>) {
        let at = Position(self.exchange().get(frames.top - abi::POSITION_DEPTH));
        for (depth, address, kind) in live_words(installed, at, bases) {
            stack.set(address, tidy(kind, Value(self.exchange().get(frames.top - depth))).0);
        }
        frames.top -= self.charge(code);
        (at, self.code_at(frames.top))
    }

    /// The arguments of the call at which the youngest frame has stopped.
    pub fn pending_arguments(&self, Installed { compilation, program, .. }: &Installed, at: Position) -> Arguments {
        let call = program.node(compilation, at).expect("the frame stands at a call");
        let kinds = compilation.graph.nodes[call].inputs.iter().map(|&input| compilation.graph.kind(input));
        kinds.zip(0..).map(|(kind, index)| tidy(kind, Value(self.exchange().get(ARGUMENTS + 8 * index)))).collect()
    }

    /// Gives a loop's function the values with which it starts.
    pub fn write_record(&self, installed: &Installed, header: Position, top: u32, stack: &Stack, bases: CompiledBases) {
        for (depth, address, _) in live_words(installed, header, bases) {
            self.exchange().set(top - depth, stack.get(address));
        }
    }
}

/// Each value that is live at a safepoint: its depth in the record, its word and its kind.
fn live_words(installed: &Installed, at: Position, bases: CompiledBases) -> impl Iterator<Item = (u32, Addr, Kind)> {
    let compilation = &installed.compilation;
    let safepoint = installed.program.safepoint(at).expect("emitted code stops only at safepoints");
    compilation.graph.safepoints[safepoint].live.iter().enumerate().map(move |(index, &value)| {
        let location = compilation.locations[value].expect("a live value has a location");
        (abi::value_depth(index), bases.address(location), compilation.graph.kind(value))
    })
}
