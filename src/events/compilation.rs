//! What the compiler decided, and why: compilations, inlining decisions, and the vocabulary of traps.

use super::{InvalidateEvent, NotCompiledEvent};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A method was compiled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CompileEvent {
    pub id: u32,
    pub method: String,
    /// The loop at which this code is entered, or null for an ordinary compilation.
    pub osr_bci: Option<u32>,
    pub descriptor: String,
    pub loader: String,
    /// Whether the method is the class library's.
    pub jdk: bool,
    pub source_file: Option<String>,
    /// The source line of the entry point.
    pub line: Option<u32>,
    pub bytes: u32,
    /// The bytecode bytes of everything that was inlined.
    pub inlined_bytes: u32,
    /// The size of the finished code, in operations.
    pub operations: u32,
    pub invocations: u32,
    pub synchronized: bool,
    pub has_handlers: bool,
    pub policy: String,
    /// What must stay true for this code to be valid, a sentence each.
    pub assumptions: Vec<String>,
    /// The speculations that are left in the finished code.
    pub traps: Vec<PlantedTrap>,
    /// The allocations that escape analysis removed.
    pub removed_objects: Vec<RemovedAllocation>,
    pub removed_locks: u32,
    /// The lines of the finished IR, under `-XX:+PrintIdeal`.
    pub ir: Vec<String>,
    pub loader_id: u32,
    /// An estimate of the finished code as machine code, which is what `InlineSmallCode` limits.
    pub code_bytes: u32,
    /// The conditional branches that the interpreter has counted.
    pub branches: Vec<BranchCounts>,
    /// Each of the `removed_locks`.
    pub removed_lock_sites: Vec<RemovedLock>,
    /// How many remarks it has. Their events follow those of its inlining, unless the log has no room for them.
    pub remarks: u32,
    /// The words of its frame that hold values which got no register.
    pub spill_slots: u32,
}

/// A lock that compiled code does not take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct RemovedLock {
    pub at: BytecodeSite,
    pub reason: LockRemoval,
}

/// Why a lock need not be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LockRemoval {
    /// Its object does not escape.
    Elided,
    /// The thread holds it already.
    Nested,
    /// The thread keeps it from the block before.
    Coarsened,
}

/// An instruction in a compilation's inlining tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct BytecodeSite {
    /// The `site` of the inlined call that holds it, or null in the compiled method itself.
    pub site: Option<u32>,
    pub bci: u32,
    pub opcode: u8,
}

/// A conditional branch's profile, as the compiler found it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct BranchCounts {
    pub at: BytecodeSite,
    pub target_bci: u32,
    pub taken: u32,
    pub not_taken: u32,
}

/// A place where compiled code may give up and return to the interpreter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PlantedTrap {
    /// The `site` of the inlined call that holds it, or null in the compiled method itself.
    pub site: Option<u32>,
    pub bci: u32,
    pub line: Option<u32>,
    pub reason: TrapReason,
    pub action: TrapAction,
    pub opcode: u8,
}

/// An object that compiled code never allocates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RemovedAllocation {
    pub class: String,
    pub method: String,
    pub bci: u32,
    pub line: Option<u32>,
    pub class_loader_id: u32,
    pub descriptor: String,
    pub loader_id: u32,
    /// The `site` of the inlined call that holds it, or null in the compiled method itself.
    pub site: Option<u32>,
    pub opcode: u8,
}

/// The inliner's decision about one target of one call site.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct InlineEvent {
    /// The `id` of the compilation.
    pub compile: u32,
    /// Numbers the decisions of a compilation from 0, in the order of its inlining tree.
    pub site: u32,
    /// The `site` at which the caller was itself inlined, or null if the caller is the compiled method.
    pub parent: Option<u32>,
    /// 1 for a call in the compiled method itself.
    pub depth: u32,
    pub caller: String,
    pub callee: String,
    pub callee_descriptor: String,
    pub callee_loader: String,
    pub callee_jdk: bool,
    pub callee_source_file: Option<String>,
    pub caller_jdk: bool,
    pub bci: u32,
    /// The call's opcode.
    pub opcode: u8,
    pub source_file: Option<String>,
    pub line: Option<u32>,
    pub inlined: bool,
    /// A kebab-case code, such as `too-big` or `no-inline-pragma`.
    pub reason: String,
    /// The reason in the words of HotSpot's log.
    pub message: String,
    /// The reason in a plain sentence.
    pub explanation: String,
    /// The numbers that the deciding rule compared.
    pub compared: Option<Comparison>,
    pub callee_bytes: u32,
    pub callee_synchronized: bool,
    pub callee_has_handlers: bool,
    pub callee_native: bool,
    /// How often the interpreter made this call.
    pub count: u32,
    /// How often the caller was invoked.
    pub caller_count: u32,
    pub receivers: Vec<ReceiverCount>,
    /// Calls on receivers of classes that the profile had no room for.
    pub other_receivers: u32,
    pub binding: Binding,
    /// The pragma on the callee, whether or not it was honoured.
    pub pragma: Option<PragmaFacts>,
    pub caller_descriptor: String,
    pub caller_loader_id: u32,
    pub callee_loader_id: u32,
    /// The share of the calls that the deciding rule weighed, if it weighed one.
    pub share: Option<CallShare>,
    /// The loader of the class in a [`Binding::Guard`].
    pub guard_loader_id: Option<u32>,
}

/// A quantity and the limit that a rule held it against.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Comparison {
    /// What was measured, such as `bytecode size`.
    pub quantity: String,
    pub value: f64,
    /// The name of the limit, such as `MaxInlineSize`.
    pub limit_name: String,
    pub limit: f64,
}

/// So many calls out of so many, and the share that a rule asks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct CallShare {
    /// In a loop, this may be more than `total`.
    pub count: u32,
    pub total: u32,
    /// The name of the limit, such as `InlineFrequencyRatio`.
    pub limit_name: String,
    /// From 0 to 1.
    pub limit: f64,
}

/// One row of a receiver profile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ReceiverCount {
    pub class: String,
    pub count: u32,
    pub loader_id: u32,
}

/// How the compiler knows which method a call reaches.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Binding {
    /// The call is static, private, final or a constructor's.
    #[default]
    Static,
    /// The receiver's class is known exactly.
    ExactType,
    /// The method handle or call site is a constant.
    ConstantHandle,
    /// No loaded class has another target. The text is the assumption.
    Assumption(String),
    /// The code tests that the receiver has this class.
    Guard(String),
    /// It does not know: the call is dispatched at run time.
    Dynamic,
}

/// A pragma, with the two loaders that RVM-333 confused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PragmaFacts {
    /// The annotation's binary name.
    pub name: String,
    /// The loader that would supply the annotation to the callee's class.
    pub loader: String,
    pub honoured: bool,
    pub loader_id: u32,
}

/// The IR as it stood after one pass, as text. No event has one: it stays because the first release had it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PassListing {
    pub pass: String,
    pub lines: Vec<IrLine>,
}

/// A line of IR, with the bytecode that it came from, if any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct IrLine {
    pub text: String,
    /// The number of the node that the line defines.
    pub node: Option<u32>,
    pub method: Option<String>,
    pub bci: Option<u32>,
    pub source_file: Option<String>,
    pub line: Option<u32>,
    /// The end of `text` that says where the frame's values are, if the line can deoptimise or call.
    pub state: Option<String>,
    /// The number of the block that the line ends.
    pub ends_block: Option<u32>,
    pub descriptor: Option<String>,
    pub loader_id: Option<u32>,
}

/// Why compiled code gave up. The names are HotSpot's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum TrapReason {
    NullCheck,
    Div0Check,
    RangeCheck,
    ArrayCheck,
    ClassCheck,
    BimorphicOrOptimizedTypeCheck,
    UnstableIf,
    Unreached,
    Unloaded,
    Uninitialized,
    Predicate,
    /// Imposed from outside: a broken assumption, or a request to deoptimise.
    Constraint,
    Unhandled,
}

impl TrapReason {
    /// HotSpot's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::NullCheck => "null_check",
            Self::Div0Check => "div0_check",
            Self::RangeCheck => "range_check",
            Self::ArrayCheck => "array_check",
            Self::ClassCheck => "class_check",
            Self::BimorphicOrOptimizedTypeCheck => "bimorphic_or_optimized_type_check",
            Self::UnstableIf => "unstable_if",
            Self::Unreached => "unreached",
            Self::Unloaded => "unloaded",
            Self::Uninitialized => "uninitialized",
            Self::Predicate => "predicate",
            Self::Constraint => "constraint",
            Self::Unhandled => "unhandled",
        }
    }
}

/// What becomes of compiled code after one of its traps fires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum TrapAction {
    /// Keep the code.
    None,
    /// Keep it until the trap has fired `PerBytecodeTrapLimit` times.
    MaybeRecompile,
    /// Discard it, and profile again before recompiling.
    Reinterpret,
    /// Discard it, and recompile.
    MakeNotEntrant,
    /// Discard it for good.
    MakeNotCompilable,
}

impl TrapAction {
    /// HotSpot's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::MaybeRecompile => "maybe_recompile",
            Self::Reinterpret => "reinterpret",
            Self::MakeNotEntrant => "make_not_entrant",
            Self::MakeNotCompilable => "make_not_compilable",
        }
    }
}

impl fmt::Display for TrapReason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Display for TrapAction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

fn flag(set: bool, letter: char) -> char {
    if set { letter } else { ' ' }
}

/// The columns that all lines of `-XX:+PrintCompilation` share, after the time stamp.
fn write_task(
    f: &mut fmt::Formatter,
    id: impl fmt::Display,
    flags: [char; 3],
    method: &str,
    osr_bci: Option<u32>,
) -> fmt::Result {
    let (osr, [synchronized, handlers, blocking]) = (flag(osr_bci.is_some(), '%'), flags);
    write!(f, "{id:4} {osr}{synchronized}{handlers}{blocking}  4       {method}")?;
    osr_bci.map_or(Ok(()), |bci| write!(f, " @ {bci}"))
}

impl fmt::Display for CompileEvent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Every compilation blocks its thread.
        let flags = [flag(self.synchronized, 's'), flag(self.has_handlers, '!'), 'b'];
        write_task(f, self.id, flags, &self.method, self.osr_bci)?;
        write!(f, " ({} bytes)", self.bytes)
    }
}

impl fmt::Display for InvalidateEvent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_task(f, self.compile, [' '; 3], &self.method, self.osr_bci)?;
        write!(f, " ({} bytes)   made not entrant: {}", self.bytes, self.reason)
    }
}

impl fmt::Display for NotCompiledEvent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_task(f, "", [' '; 3], &self.method, self.osr_bci)?;
        write!(f, "   COMPILE SKIPPED: {}", self.reason)
    }
}

/// A line of `-XX:+PrintInlining`, and a second one for a guarded call.
impl fmt::Display for InlineEvent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let indent = 2 * self.depth.saturating_sub(1) as usize;
        let (synchronized, handlers) = (flag(self.callee_synchronized, 's'), flag(self.callee_has_handlers, '!'));
        write!(f, "{:14}{synchronized}{handlers}{:14}{:indent$}@ {}   {}", "", "", "", self.bci, self.callee)?;
        let refusal = if self.inlined { "" } else { "failed to inline: " };
        let message = if self.is_intrinsic() { "(intrinsic)" } else { &self.message };
        write!(f, " ({} bytes)   {refusal}{message}", self.callee_bytes)?;
        if let Binding::Guard(class) = &self.binding {
            let is_guarded = |row: &&ReceiverCount| row.class == *class && Some(row.loader_id) == self.guard_loader_id;
            let seen = self.receivers.iter().find(is_guarded).map_or(0, |row| row.count);
            let total = self.receivers.iter().map(|row| u64::from(row.count)).sum::<u64>();
            let total = total + u64::from(self.other_receivers);
            write!(
                f,
                "\n{:31}{:indent$}\\-> TypeProfile ({seen}/{total} counts) = {}",
                "",
                "",
                class.replace('.', "/")
            )?;
        }
        Ok(())
    }
}
