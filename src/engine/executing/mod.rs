//! Executing: the interpreter, the stepper, the ways into emitted code, and natives.
//!
//! Each runs the youngest frame for as long as it can, and then returns what should happen
//! [next](super::threads::Next). None of them decides on a tier, and none knows who is watching.

mod native;

mod outlines;

mod collector;

mod machine;

mod native_calls;

mod failed_checks;

pub mod calls;

mod slow_paths;

mod handlers;

mod progress;

mod emitted;

pub mod stepper;

pub mod interpreter;

pub use collector::Collector;
pub use machine::{Machine, Pace};
pub use native::{Native, NativeCall, NativeFn, NativeTable};
pub use outlines::Outlines;
pub use progress::Progress;
pub use slow_paths::unlock;
