//! Observing: pictures of the stack, the events of OSR and deoptimisation, breakpoints, single steps and the profile.
//!
//! Looking is free. Nothing here changes a run's output, its cost or its other events, and nothing below knows of it.

mod variables;

pub mod lines;

mod picture;

mod slots;

mod frame_maps;

mod violations;

mod snapshots;

mod recorder;

mod breakpoints;

mod debugger;

mod switches;

mod turns;

mod profiler;

pub use debugger::{Debugger, RunPosition, innermost, position};
pub use frame_maps::{MappedWord, Recipe, StackRoot, Stacks};
pub use profiler::*;
pub use recorder::Recorder;
pub use slots::MethodFrame;
pub use switches::{SwitchExample, SwitchLog, SwitchTally};
pub use turns::{Turn, TurnLog};
pub use variables::show_field;

/// All that watches one VM. None of it is saved with the VM.
#[derive(Clone, Default)]
pub struct Observers {
    pub recorder: Recorder,
    pub debugger: Debugger,
    pub turns: TurnLog,
    pub profiler: Option<Box<Profiler>>,
}
