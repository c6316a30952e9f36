//! What can be chosen about the engine.

use crate::compiler;
use crate::frames::DeoptRule;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// Whether the interpreter counts branches, calls and receivers.
    pub profile: bool,
    pub compile: bool,
    /// `-Xcomp`: compile each method before its first call.
    pub eager: bool,
    /// Whether compiled code runs as WebAssembly, where the host can.
    pub emit_wasm: bool,
    /// How often compiled code runs in the stepper before it is worth a WebAssembly module.
    pub wasm_threshold: u32,
    pub compiler: compiler::Options,
    /// Calls after which a method of the class library is profiled. The program's own are from the start.
    pub profile_threshold: u32,
    /// Calls after which a method is compiled;
    pub compile_threshold: u32,
    /// or fewer calls, if they and its back edges together come to the second number.
    pub least_calls: u32,
    pub mixed_threshold: u32,
    /// Back edges after which a running loop is compiled and entered.
    pub osr_threshold: u32,
    pub use_osr: bool,
    /// Traps at one bytecode after which the code is discarded, even if the trap's action is to keep it.
    pub per_bytecode_trap_limit: u32,
    /// How often a method's code may be discarded before it is left to the interpreter.
    pub recompilation_cutoff: u32,
    pub deopt_rule: DeoptRule,
    pub deopt_locals_bug: bool,
    pub osr_annotation_bug: bool,
    pub deoptimize_a_lot: bool,
    /// Whether each safepoint of each compilation is made to deoptimise, in turn. The stepper then runs all code.
    pub deoptimize_in_turn: bool,
    /// Whether each load, store and division of compiled code is tested first. The stepper then runs all code.
    pub verify_accesses: bool,
    pub verify_stack: bool,
    pub trace_handles: bool,
    pub max_steps: Option<u64>,
    /// `-Xss`, in bytes.
    pub max_stack: u64,
    /// `-Xmn`, in bytes. Without it the young generation finds its own size.
    pub young_size: Option<u32>,
}

impl Default for Options {
    /// The thresholds are those at which HotSpot starts profiling and reaches its top tier.
    fn default() -> Options {
        Options {
            profile: false,
            compile: false,
            eager: false,
            emit_wasm: false,
            wasm_threshold: 400,
            compiler: compiler::Options::default(),
            profile_threshold: 200,
            compile_threshold: 5000,
            least_calls: 600,
            mixed_threshold: 15_000,
            osr_threshold: 40_000,
            use_osr: true,
            per_bytecode_trap_limit: 4,
            recompilation_cutoff: 400,
            deopt_rule: DeoptRule::default(),
            deopt_locals_bug: false,
            osr_annotation_bug: false,
            deoptimize_a_lot: false,
            deoptimize_in_turn: false,
            verify_accesses: false,
            verify_stack: false,
            trace_handles: false,
            max_steps: None,
            max_stack: 1 << 20,
            young_size: None,
        }
    }
}

impl Options {
    /// Whether compiled code has to go one operation at a time, which emitted wasm cannot.
    pub fn tests_each_operation(&self) -> bool {
        self.deoptimize_in_turn || self.verify_accesses
    }

    /// Sets a flag by HotSpot's name for it; a switch is 0 or 1. The answer is false if it is not one of the engine's.
    pub fn set(&mut self, name: &str, value: f64) -> bool {
        let number = match name {
            "CompileThreshold" | "Tier4InvocationThreshold" => &mut self.compile_threshold,
            "Tier3InvocationThreshold" => &mut self.profile_threshold,
            "Tier4MinInvocationThreshold" => &mut self.least_calls,
            "Tier4CompileThreshold" => &mut self.mixed_threshold,
            "Tier4BackEdgeThreshold" => &mut self.osr_threshold,
            "PerBytecodeTrapLimit" => &mut self.per_bytecode_trap_limit,
            "PerMethodRecompilationCutoff" => &mut self.recompilation_cutoff,
            "WasmThreshold" => &mut self.wasm_threshold,
            "NewSize" => self.young_size.insert(0),
            "UseOnStackReplacement" => {
                self.use_osr = value != 0.0;
                return true;
            }
            "DeoptimizeAtEachSafepoint" => {
                self.deoptimize_in_turn = value != 0.0;
                return true;
            }
            "VerifyAccesses" => {
                self.verify_accesses = value != 0.0;
                return true;
            }
            _ => return false,
        };
        *number = value as u32;
        true
    }
}
