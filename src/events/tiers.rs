//! Why code changes tier. The events' fields hold these as text.

use super::TrapReason;

/// What a compiled frame was doing when it was deoptimised. HotSpot numbers them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DeoptMode {
    /// It had been marked, and a call returned to it.
    Return,
    /// It had been marked, and a call threw to it.
    Exception,
    /// It reached an uncommon trap.
    Trap,
}

impl DeoptMode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Return => "return",
            Self::Exception => "exception",
            Self::Trap => "trap",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Return, Self::Exception, Self::Trap].into_iter().find(|mode| mode.name() == name)
    }
}

/// Why compiled code will not be entered again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InvalidationReason {
    UncommonTrap,
    BrokenAssumption,
}

impl InvalidationReason {
    /// HotSpot's words for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::UncommonTrap => "uncommon trap",
            Self::BrokenAssumption => "marked for deoptimization",
        }
    }
}

impl TrapReason {
    /// What has happened when a trap for this reason is reached, in a sentence.
    pub(crate) fn explanation(self) -> &'static str {
        match self {
            Self::NullCheck => "A reference that had never been null here was null.",
            Self::Div0Check => "A divisor that had never been zero here was zero.",
            Self::RangeCheck => "An index or a length that had always been in range was not.",
            Self::ArrayCheck => "An object did not fit the array that it was being stored in.",
            Self::ClassCheck => "An object was not of the class that the code had speculated on.",
            Self::BimorphicOrOptimizedTypeCheck => "An object was of neither class that the code had speculated on.",
            Self::UnstableIf => "A branch went a way that it had never gone, and that way was not compiled.",
            Self::Unreached => "Control reached code that had never run, and that was not compiled.",
            Self::Unloaded => "The code needed something that had not been loaded or linked when it was compiled.",
            Self::Uninitialized => "The code needed a class that had not been initialised when it was compiled.",
            Self::Predicate => "A check that had been moved out of a loop failed.",
            Self::Constraint => "The code was told to give up here.",
            Self::Unhandled => "The code met a case that it leaves to the interpreter.",
        }
    }
}
