//! What OSR and deoptimisation tell whoever is watching. The pictures and events are all made on the other side of
//! this.

use super::invalidation::Cause;
use super::live_values::LiveValue;
use crate::engine::code::JavaFrame;
use crate::engine::code::compiled::CodeId;
use crate::engine::executing::Machine;
use crate::events::DeoptMode;
use crate::frames::Addr;
use crate::runtime::Attempt;

/// A deoptimisation that has been carried out.
pub struct Deoptimization {
    pub code: CodeId,
    pub cause: Cause,
    pub mode: DeoptMode,
    /// How many removed objects were made again, and how many removed locks taken.
    pub materialised: u32,
    pub relocked: u32,
}

/// An observer changes nothing that a program could notice, except that it may find a rule broken and end the run.
pub trait Observer {
    /// The youngest frame is interpreted, stands at a back edge, and is going to be replaced.
    fn osr_begins(&mut self, machine: &mut Machine);
    /// Its values have been read: from the save area of a yieldpoint method, if that is the youngest frame now.
    fn osr_has_read(&mut self, machine: &mut Machine, through_yieldpoint: bool);
    /// A frame of `code` has taken its place at `site`, with a value for each of the code's parameters.
    fn osr_ends(&mut self, machine: &mut Machine, code: CodeId, site: JavaFrame, values: &[LiveValue]);

    /// The youngest frame belongs to `code`, and is about to be popped.
    fn deopt_begins(&mut self, machine: &mut Machine, code: CodeId, cause: Cause);
    /// The youngest frame has just been laid out for `site`, with each of these values at its address.
    fn frame_rebuilt(&mut self, machine: &mut Machine, site: JavaFrame, values: &[LiveValue], addresses: &[Addr]);
    fn deopt_ends(&mut self, machine: &mut Machine, deoptimization: Deoptimization);

    /// So many of the youngest frames are new, or next to a new one. Fails if two of them overlap.
    fn check_frames(&mut self, machine: &mut Machine, frames: usize) -> Attempt<()>;
}
