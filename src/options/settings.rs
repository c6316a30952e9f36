//! The public form of what is chosen about a run. Links and assignments store it, so its fields never change.

use crate::choice::choice;
use crate::events::DEFAULT_EVENT_LIMIT;
use crate::frames::{Arch, DeoptRule};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A flag or a combination of settings that cannot be used. The text says why, and what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(pub String);

choice! {
    /// Which tiers run.
    Mode {
        /// Interpret, and compile what is hot.
        Mixed = "mixed",
        /// Only interpret (`-Xint`).
        Interpret = "int",
        /// Compile each method before its first call (`-Xcomp`).
        Compile = "comp",
    }
}

choice! {
    /// Whether hot code is emitted as WebAssembly. A native build has only the stepper, and uses it for either.
    Backend {
        /// WebAssembly, emitted at run time.
        Wasm = "wasm",
        /// One operation at a time, against the virtual registers.
        Stepper = "stepper",
    }
}

choice! {
    /// Where the program's time comes from.
    Clock {
        /// Time follows the cost of the run, and so is the same on every run.
        Virtual = "virtual",
        /// The host's clock.
        Real = "real",
    }
}

choice! {
    /// A historic bug whose mechanism can be put back.
    Bug {
        /// RVM-333: pragmas count only in classes of the boot loader.
        PragmaLoader = "pragma-loader",
        /// RVM-613: OSR reads an annotation through reflection while collection is disabled (PPC64).
        OsrAnnotationGc = "osr-annotation-gc",
        /// JDK-7009361: deoptimisation lays locals over the caller's operands (SPARC).
        DeoptLocals = "deopt-locals",
    }
}

impl Bug {
    /// The convention whose frames the bug needs, if it needs one.
    pub(crate) fn arch(self) -> Option<Arch> {
        match self {
            Self::PragmaLoader => None,
            Self::OsrAnnotationGc => Some(Arch::Ppc64),
            Self::DeoptLocals => Some(Arch::Sparc),
        }
    }
}

choice! {
    /// A built-in inlining policy.
    Policy {
        /// HotSpot's limits and messages.
        Hotspot = "hotspot",
        /// Jikes RVM's size classes.
        Jikes = "jikes",
    }
}

/// Everything that can be chosen about a run. The same program, settings and input give the same run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub arch: Arch,
    pub mode: Mode,
    pub backend: Backend,
    pub clock: Clock,
    pub policy: Policy,
    pub bugs: Vec<Bug>,
    pub deopt_rule: DeoptRule,
    /// System properties (`-Dname=value`).
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, string>"))]
    pub properties: BTreeMap<String, String>,
    /// Whether `assert` statements of the program are checked (`-ea`).
    pub assertions: bool,
    /// The size of the heap in bytes (`-Xmx`).
    pub max_heap: u64,
    /// The size of each thread's stack in bytes (`-Xss`).
    pub max_stack: u64,
    /// The cost at which the run is stopped.
    pub max_steps: Option<u64>,
    /// How many bytes the program may write to its two output streams.
    pub max_output: u64,
    /// How many events are kept. With 0, none is recorded.
    pub max_events: u32,
    /// The values of `-XX:CompileCommand`, such as `dontinline,Shapes::area`.
    pub compile_commands: Vec<String>,
    /// The `-XX` flags that tune the tiers and the compiler, by name, such as `MaxInlineSize`. A switch is 1 or 0.
    /// A flag that no field can hold, such as `-ea:pkg...`, is here whole, with its place among those as its value.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, number>"))]
    pub tuning: BTreeMap<String, f64>,
    pub deoptimize_a_lot: bool,
    pub scavenge_a_lot: bool,
    pub verify_stack: bool,
    /// The logs that are wanted. A run only records events: it is for its reader to print them.
    pub logs: Logs,
}

/// HotSpot's logs, each of which is a reading of the events.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct Logs {
    pub print_compilation: bool,
    pub print_inlining: bool,
    pub print_ideal: bool,
    pub trace_deoptimization: bool,
    pub trace_method_handles: bool,
    pub print_frame_layout: bool,
    pub log_compilation: bool,
    /// Where `log_compilation` goes (`-XX:LogFile`).
    pub log_file: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            arch: Arch::Ppc64,
            mode: Mode::Mixed,
            backend: Backend::Wasm,
            clock: Clock::Virtual,
            policy: Policy::Hotspot,
            bugs: Vec::new(),
            deopt_rule: DeoptRule::Fix7009361,
            properties: BTreeMap::new(),
            assertions: false,
            max_heap: 256 << 20,
            max_stack: 1 << 20,
            max_steps: None,
            max_output: 256 << 20,
            max_events: DEFAULT_EVENT_LIMIT,
            compile_commands: Vec::new(),
            tuning: BTreeMap::new(),
            deoptimize_a_lot: false,
            scavenge_a_lot: false,
            verify_stack: false,
            logs: Logs::default(),
        }
    }
}
