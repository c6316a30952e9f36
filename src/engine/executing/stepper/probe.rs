//! How the stepper tells a profiler where steps go. It is told of whole blocks, so most operations run as they always do.

use crate::engine::code::compiled::{Installed, Position};
use crate::engine::threads::Meter;
use crate::runtime::Runtime;

pub trait Probe {
    /// The block that starts here has been charged for.
    fn block(&mut self, start: Position, steps: i32);

    /// This operation comes next, and may cost more than its price: it calls, allocates or leaves the stepper.
    fn operation(&mut self, at: Position, runtime: &Runtime, meter: &Meter);

    /// The call at this position has pushed a frame.
    fn pushed(&mut self, call: Position, callee: &Installed, runtime: &Runtime);

    /// The last frame that was pushed has been popped.
    fn popped(&mut self);
}
