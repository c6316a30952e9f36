//! The virtual stack, and the ways of laying frames out on it.
//!
//! Each thread has one [`Stack`]: an array of 64-bit words and a register file. There is no second copy of a Java
//! frame anywhere. The interpreter computes in these words, the collector finds its roots in them, deoptimisation
//! rewrites them and the workbench draws them, so a mistake in a layout corrupts a program just as it would on
//! real hardware.
//!
//! What goes where is the business of a [`Convention`]. The rest of the VM names a place abstractly, as a [`Slot`]
//! of an interpreted frame or a [`Location`] of a compiled one, and never asks which convention it has.

mod arch;
mod convention;
mod layout;
mod location;
mod ownership;
pub mod ppc64;
pub mod sparc;
mod stack;

pub use arch::{Arch, DeoptRule, ForConvention};
pub use convention::{Arguments, Call, CallSite, Caller, Convention, Frame, FrameKind, MonitorWords, Rebuild};
pub use layout::{Bases, Layout, LocalUse, MethodShape, Prologue, Slot};
pub use location::{CompiledBases, CompiledLayout, Location, Register, Target};
pub use ownership::{Claim, Claims, Named, Overlap, Variable};
pub use stack::{Addr, Pc, Stack, Words};
