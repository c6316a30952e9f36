//! Every public field, with its type. This only has to compile.

use siphon::course::*;
use siphon::events::*;
use siphon::host::*;
use siphon::vm::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Structs that a program may write as a literal, so that they can gain no field.
macro_rules! written_whole {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {$(
        const _: fn($($type),*) -> $name = |$($field),*| $name { $($field),* };
    )*};
}

/// Structs that a program only reads.
macro_rules! read {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {$(
        const _: fn($name) -> ($($type,)*) = |$name { $($field,)* .. }| ($($field,)*);
    )*};
}

written_whole! {
    Launch { program: Program, policy: Option<Program> }
    Built { outcome: Result<Launch, BuildError>, diagnostics: Vec<Diagnostic> }
    Source { name: String, text: String }
    Diagnostic {
        severity: Severity, file: Option<String>, line: u32, column: u32, start: u32, end: u32, code: String,
        message: String, text: String
    }
    Compiled { classes: Files, diagnostics: Vec<Diagnostic> }
    Program { main_class: String, files: Files, arguments: Vec<String> }
    Failure { kind: FailureKind, message: String }
    Sandboxed { vm: Vm, memory: MemoryHost }
    Settings {
        arch: Arch, mode: Mode, backend: Backend, clock: Clock, policy: Policy, bugs: Vec<Bug>, deopt_rule: DeoptRule,
        properties: BTreeMap<String, String>, assertions: bool, max_heap: u64, max_stack: u64, max_steps: Option<u64>,
        max_output: u64, max_events: u32, compile_commands: Vec<String>, tuning: BTreeMap<String, f64>,
        deoptimize_a_lot: bool, scavenge_a_lot: bool, verify_stack: bool, logs: Logs
    }
    Logs {
        print_compilation: bool, print_inlining: bool, print_ideal: bool, trace_deoptimization: bool,
        trace_method_handles: bool, print_frame_layout: bool, log_compilation: bool, log_file: Option<String>
    }
    OpenOptions { read: bool, write: bool, create: bool, create_new: bool, truncate: bool }
    Metadata { kind: FileKind, size: u64, modified: i64, mode: u32, identity: u64 }
    Output { stream: Stream, bytes: Vec<u8> }
    Scenario { settings: Settings, main: Option<String>, input: String, arguments: Vec<String> }
    Moment { scenario: Scenario, event: Option<usize> }
    CheckResult {
        name: String, passed: bool, verdict: Verdict, hidden: bool, score: f64, max_score: f64, message: String,
        moment: Option<Moment>
    }
    Report { verdict: Verdict, score: f64, max_score: f64, message: String, checks: Vec<CheckResult> }
}

const _: fn(u32) -> FileHandle = FileHandle;
const _: fn(String) -> ProjectError = ProjectError;
const _: fn(String) -> SettingsError = SettingsError;

read! {
    Project { sources: Vec<Source>, files: Files, data: Files }
    MemoryHost { files: MemoryFiles }
    Assignment {
        title: String, text: String, starter: BTreeMap<String, Vec<u8>>, locked: Vec<String>, policy: Option<String>,
        scenario: Scenario
    }
    CompileEvent {
        id: u32, method: String, osr_bci: Option<u32>, descriptor: String, loader: String, jdk: bool,
        source_file: Option<String>, line: Option<u32>, bytes: u32, inlined_bytes: u32, operations: u32,
        invocations: u32, synchronized: bool, has_handlers: bool, policy: String, assumptions: Vec<String>,
        traps: Vec<PlantedTrap>, removed_objects: Vec<RemovedAllocation>, removed_locks: u32, ir: Vec<String>
    }
    PlantedTrap { site: Option<u32>, bci: u32, line: Option<u32>, reason: TrapReason, action: TrapAction }
    RemovedAllocation { class: String, method: String, bci: u32, line: Option<u32> }
    InlineEvent {
        compile: u32, site: u32, parent: Option<u32>, depth: u32, caller: String, callee: String,
        callee_descriptor: String, callee_loader: String, callee_jdk: bool, callee_source_file: Option<String>,
        caller_jdk: bool, bci: u32, opcode: u8, source_file: Option<String>, line: Option<u32>, inlined: bool,
        reason: String, message: String, explanation: String, compared: Option<Comparison>, callee_bytes: u32,
        callee_synchronized: bool, callee_has_handlers: bool, callee_native: bool, count: u32, caller_count: u32,
        receivers: Vec<ReceiverCount>, other_receivers: u32, binding: Binding, pragma: Option<PragmaFacts>
    }
    Comparison { quantity: String, value: f64, limit_name: String, limit: f64 }
    ReceiverCount { class: String, count: u32 }
    PragmaFacts { name: String, loader: String, honoured: bool }
    PassListing { pass: String, lines: Vec<IrLine> }
    IrLine {
        text: String, node: Option<u32>, method: Option<String>, bci: Option<u32>, source_file: Option<String>,
        line: Option<u32>
    }
    WordMeaning {
        frame: u32, role: WordRole, label: String, variable: Option<String>, value: Option<String>,
        points_to: Option<u32>, names: Option<String>
    }
    StackWord { address: u32, register: Option<String>, bits: String, meanings: Vec<WordMeaning>, overlap: bool }
    Activation { method: String, bci: u32, line: Option<u32>, source_file: Option<String>, jdk: bool }
    PictureFrame {
        tier: FrameTier, activations: Vec<Activation>, compile: Option<u32>, marked: bool, fp: u32, low: u32, high: u32
    }
    RegisterWindow { frame: Option<u32>, first_register: u32 }
    RegisterWindows { current: u32, can_save: u32, can_restore: u32, windows: Vec<RegisterWindow> }
    StackPicture {
        arch: String, frames: Vec<PictureFrame>, older_frames: u32, words: Vec<StackWord>, registers: Vec<StackWord>,
        windows: Option<RegisterWindows>, collection_disabled: bool
    }
    FrameStage { caption: String, picture: Arc<StackPicture> }
    ValueMove {
        frame: u32, slot: String, variable: Option<String>, value: String, from: ValueOrigin, from_stage: u32, to: u32,
        to_stage: u32
    }
    OsrEvent {
        method: String, bci: u32, line: Option<u32>, source_file: Option<String>, jdk: bool, compile: u32,
        monitors: u32, allocated_without_gc: u64, loaded_without_gc: u32, stages: Vec<FrameStage>, moves: Vec<ValueMove>
    }
    DeoptEvent {
        reason: String, action: String, mode: String, explanation: String, compile: u32, frames: Vec<Activation>,
        materialized: u32, relocked: u32, stages: Vec<FrameStage>, moves: Vec<ValueMove>
    }
    InvalidateEvent {
        compile: u32, method: String, osr_bci: Option<u32>, bytes: u32, jdk: bool, reason: String, explanation: String,
        class: Option<String>, marked_frames: u32
    }
    NotCompiledEvent { method: String, osr_bci: Option<u32>, jdk: bool, reason: String }
    HandleCallEvent {
        linker: String, target: String, site_slots: u32, parameter_slots: u32, saved_sp: u32, arguments: u32
    }
    Event { step: u64, body: EventBody }
    Site { method: String, bci: u32, line: Option<u32> }
    LoaderEvent { id: u32, name: String, parent: Option<u32> }
    ClassLoadEvent {
        class: String, loader: String, loader_id: u32, jdk: bool, source_file: Option<String>, supertypes: Vec<String>
    }
    CollectionEvent { major: bool, bytes_before: u64, bytes_after: u64 }
    ViolationEvent { rule: Rule, message: String, stack: Vec<Site>, picture: Option<Arc<StackPicture>> }
    WarningEvent { subject: String, message: String }
}
