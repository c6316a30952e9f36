//! Where the frames of running emitted code are. Each notes its place before it calls, so that an exception can get
//! its stack trace without the cost of unwinding.

use crate::compiler::wasm::abi::{self, exchange::YOUNGEST};
use crate::engine::code::Place;
use crate::engine::stepper::Position;
use crate::engine::{CodeId, Engine};
use smallvec::SmallVec;

/// A run of emitted code that is under way.
#[derive(Clone, Copy)]
pub(super) struct Running {
    pub top: u32,
    /// Whether its oldest frame is on the virtual stack too, where it is out of date.
    pub has_frame: bool,
}

impl Engine {
    /// The frames on the host's stack, the oldest first, and how many of the virtual stack's they stand in for.
    pub(in crate::engine) fn emitted_frames(&self) -> (SmallVec<[(CodeId, Position); 16]>, usize) {
        let mut frames = SmallVec::new();
        let Some(Running { mut top, has_frame }) = self.emitted.running else { return (frames, 0) };
        let exchange = self.emitted.exchange();
        while exchange.address() + top != exchange.get::<u32>(YOUNGEST) {
            let code = CodeId::from_raw(exchange.get(top - abi::CODE_DEPTH));
            frames.push((code, Position(exchange.get(top - abi::POSITION_DEPTH))));
            top -= self.emitted.codes[code.index()].charge;
        }
        (frames, has_frame.into())
    }

    pub(in crate::engine) fn compiled_place(&self, (code, at): (CodeId, Position)) -> Place<'_> {
        Place::Compiled { code, installed: &self.code[code], at, marked: false }
    }
}
