//! Where a thread is, when one way of running code hands it to another.

use crate::engine::code::compiled::{CodeId, Position};
use crate::engine::threads::Next;
use crate::heap::{Ref, Value};

/// Where to go on in the youngest frame, which is compiled.
#[derive(Clone, Copy, Debug)]
pub enum Start {
    /// The frame has just been pushed, and its arguments are where the convention has put them.
    Entry,
    /// With this call, whose arguments emitted code has left in the exchange.
    Calling(Position),
    /// With this operation, perhaps for the second time.
    At(Position),
    /// After this poll.
    After(Position),
    /// The call at this position has returned.
    Returned(Position, Value),
    /// The call at this position has thrown. Without a handler, the frame throws in its turn.
    Caught(Position, Ref),
}

/// Where the interpreter has left the thread.
pub enum Progress {
    Next(Next),
    /// In compiled code that it had called. The stepper must take over before anything looks at the stack.
    InCompiledCode(CodeId, Start),
}
