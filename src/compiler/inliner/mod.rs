//! Deciding which calls to replace with the callee's body.

mod hotspot;
mod jikes;
mod policy;

pub use hotspot::HotSpot;
pub use jikes::Jikes;
pub use policy::{Argument, CallSite, Decision, Policy, Protection};
