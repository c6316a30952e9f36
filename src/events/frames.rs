//! Events about frames: on-stack replacement, deoptimisation, and the pictures of the stack that go with them.
//!
//! A picture is a copy of a thread's real words, each with what its owner takes it to mean. Addresses are bytes in
//! the thread's own address space, in which registers have addresses too, so one number finds any value.

use serde::Serialize;
use std::fmt;
use std::sync::Arc;

/// What a word is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum WordRole {
    Local,
    Operand,
    /// An operand that has been handed to the callee.
    Argument,
    Monitor,
    /// A live value of compiled code.
    Value,
    /// A saved pointer, a return address or a method id.
    Link,
    /// Holds an older frame's value of a callee-saved register.
    SavedRegister,
    /// Where a register window goes when it is spilled.
    SaveArea,
    /// Reserved, but holding nothing now.
    Unused,
}

/// What one frame takes a word to be.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WordMeaning {
    /// An index into the picture's frames.
    pub frame: u32,
    pub role: WordRole,
    /// Such as `local 2`, `stack 0` or `saved R16`.
    pub label: String,
    /// The source variable's name.
    pub variable: Option<String>,
    /// The Java value, as Java would print a number; an object is its class and address.
    pub value: Option<String>,
    /// The stack address that the word points to.
    pub points_to: Option<u32>,
    /// The code or the class whose address the word holds. An event has this in place of the word's bits.
    pub names: Option<String>,
    /// For a variable that is a `char` or a `boolean`, the value as the source would write it.
    pub literal: Option<String>,
    /// Whether `value` says nothing of the program: nothing reads the slot again, so a rebuild may have left this zero.
    pub dead: bool,
    /// The address of the object that `value` refers to. It is good only until the next collection.
    pub object: Option<u32>,
}

/// One word of the stack, or one register.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StackWord {
    pub address: u32,
    /// The name, if this is a register.
    pub register: Option<String>,
    /// Sixteen hexadecimal digits. A dead word shows whatever was left in it or, in an event, is empty.
    pub bits: String,
    /// The most telling one first. A saved register, for instance, is also some older frame's local.
    pub meanings: Vec<WordMeaning>,
    /// Whether two frames both believe that this word is theirs alone.
    pub overlap: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum FrameTier {
    Interpreted,
    Compiled,
    Native,
    /// Pushed by the VM when it calls Java.
    Entry,
}

/// One activation of a method. A compiled frame has one for each method inlined at its position.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Activation {
    /// Spelt `pkg.Class::name`.
    pub method: String,
    pub bci: u32,
    pub line: Option<u32>,
    pub source_file: Option<String>,
    /// Whether the method belongs to the class library.
    pub jdk: bool,
    pub descriptor: String,
    pub loader_id: u32,
    /// The opcode at `bci`.
    pub opcode: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PictureFrame {
    pub tier: FrameTier,
    /// The outermost first; none for an entry frame.
    pub activations: Vec<Activation>,
    /// The compilation's id, for a compiled frame.
    pub compile: Option<u32>,
    /// Whether the frame will be deoptimised when control comes back to it.
    pub marked: bool,
    pub fp: u32,
    /// The frame is the words from `low` up to, but without, `high`.
    pub low: u32,
    pub high: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RegisterWindow {
    /// The frame whose registers are in this window, if any.
    pub frame: Option<u32>,
    /// The address of its L0. L1 to L7 and I0 to I7 follow.
    pub first_register: u32,
}

/// SPARC's ring of register windows.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RegisterWindows {
    pub current: u32,
    pub can_save: u32,
    pub can_restore: u32,
    pub windows: Vec<RegisterWindow>,
}

/// The young end of one thread's stack at one moment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct StackPicture {
    /// `ppc64` or `sparc`.
    pub arch: String,
    /// The youngest first.
    pub frames: Vec<PictureFrame>,
    /// How many older frames are not shown.
    pub older_frames: u32,
    /// From high addresses to low.
    pub words: Vec<StackWord>,
    pub registers: Vec<StackWord>,
    pub windows: Option<RegisterWindows>,
    pub collection_disabled: bool,
}

/// One stage of an OSR or a deoptimisation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct FrameStage {
    /// What has just happened, in a sentence.
    pub caption: String,
    pub picture: Arc<StackPicture>,
}

/// Where a value was before it moved.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "origin", rename_all = "kebab-case")]
pub enum ValueOrigin {
    Register {
        name: String,
        address: u32,
    },
    /// A spill slot, a local's slot or a save area.
    Word {
        name: String,
        address: u32,
    },
    Constant,
    /// An object that escape analysis removed, made again from its fields.
    Removed {
        class: String,
        object: u32,
    },
}

/// One value's journey from the old frame to a new one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ValueMove {
    /// An index into the event's frames; always 0 for OSR.
    pub frame: u32,
    /// Such as `local 2`, `stack 0` or `monitor 0`.
    pub slot: String,
    pub variable: Option<String>,
    pub value: String,
    /// Its address is one of the stage `from_stage`.
    pub from: ValueOrigin,
    pub from_stage: u32,
    /// An address in the stage `to_stage`.
    pub to: u32,
    pub to_stage: u32,
    /// These two are as in a [`WordMeaning`].
    pub literal: Option<String>,
    pub object: Option<u32>,
}

/// A running interpreted frame was replaced by a compiled one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct OsrEvent {
    pub method: String,
    pub bci: u32,
    pub line: Option<u32>,
    pub source_file: Option<String>,
    pub jdk: bool,
    /// The id of the code entered.
    pub compile: u32,
    pub monitors: u32,
    /// Bytes allocated and classes loaded while collection was disabled.
    pub allocated_without_gc: u64,
    pub loaded_without_gc: u32,
    /// Before first and after last. Empty once a run has used up its allowance of pictures.
    pub stages: Vec<FrameStage>,
    pub moves: Vec<ValueMove>,
    pub descriptor: String,
    pub loader_id: u32,
}

/// A compiled frame was replaced by one interpreted frame for each method inlined at its position.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct DeoptEvent {
    /// HotSpot's name for a trap's reason, such as `class_check`; `constraint` if it was imposed from outside.
    pub reason: String,
    /// HotSpot's name for what becomes of the code, such as `reinterpret`.
    pub action: String,
    /// `trap`, `return` (the frame was marked, and a call came back to it) or `exception`.
    pub mode: String,
    /// Why, in a sentence.
    pub explanation: String,
    pub compile: u32,
    /// The outermost first.
    pub frames: Vec<Activation>,
    /// How many removed objects were made again, and how many removed locks taken.
    pub materialized: u32,
    pub relocked: u32,
    /// Before first, then one for each frame laid out. Empty once a run has used up its allowance of pictures.
    pub stages: Vec<FrameStage>,
    pub moves: Vec<ValueMove>,
}

/// Compiled code will not be entered again.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct InvalidateEvent {
    pub compile: u32,
    pub method: String,
    pub osr_bci: Option<u32>,
    pub bytes: u32,
    pub jdk: bool,
    /// `uncommon trap` or `marked for deoptimization`, as HotSpot says it.
    pub reason: String,
    /// Why, in a sentence.
    pub explanation: String,
    /// The class whose arrival broke an assumption.
    pub class: Option<String>,
    /// How many frames running this code were marked for deoptimisation.
    pub marked_frames: u32,
    pub descriptor: String,
    pub loader_id: u32,
    pub class_loader_id: Option<u32>,
}

/// A hot method or loop stays with the interpreter.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct NotCompiledEvent {
    pub method: String,
    pub osr_bci: Option<u32>,
    pub jdk: bool,
    /// Why, in words that follow "because".
    pub reason: String,
    pub descriptor: String,
    pub loader_id: u32,
}

/// An interpreted frame made a method-handle or `invokedynamic` call. Recorded under `-XX:+TraceMethodHandles`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct HandleCallEvent {
    /// `invokeBasic`, `linkToStatic`, `invokedynamic` and so on.
    pub linker: String,
    pub target: String,
    /// The argument slots that the site names, and those that the target takes.
    pub site_slots: u32,
    pub parameter_slots: u32,
    pub saved_sp: u32,
    pub arguments: u32,
}

impl fmt::Display for HandleCallEvent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { linker, target, site_slots, parameter_slots, saved_sp, arguments } = self;
        write!(
            f,
            "MH {linker} saved_sp={saved_sp:#018x} args={arguments:#018x} slots={site_slots}->{parameter_slots} {target}"
        )
    }
}

impl fmt::Display for Activation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} @ bci={}", self.method, self.bci)?;
        self.line.map_or(Ok(()), |line| write!(f, " (line {line})"))
    }
}

/// The frames with their source lines, as `-XX:+PrintFrameLayout` lists them before their words.
impl fmt::Display for DeoptEvent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { reason, action, compile, .. } = self;
        let mode = super::DeoptMode::named(&self.mode).unwrap_or(super::DeoptMode::Return);
        if let (Some(site), super::DeoptMode::Trap) = (self.frames.last(), mode) {
            let Activation { method, bci, .. } = site;
            writeln!(
                f,
                "UNCOMMON TRAP method={method} trap_bci={bci} compile_id={compile} reason={reason} action={action}"
            )?;
        }
        writeln!(f, "DEOPT PACKING compile_id={compile} vframes={}", self.frames.len())?;
        for (index, frame) in self.frames.iter().rev().enumerate() {
            writeln!(f, "   VFrame {index} - {frame}")?;
        }
        if self.materialized + self.relocked > 0 {
            writeln!(f, "REALLOC OBJECTS {} RELOCK OBJECTS {}", self.materialized, self.relocked)?;
        }
        write!(f, "DEOPT UNPACKING compile_id={compile} mode={}", mode as u8)?;
        for (index, frame) in self.frames.iter().enumerate() {
            write!(f, "\n   VFrame {} - {frame}", self.frames.len() - 1 - index)?;
        }
        Ok(())
    }
}

/// In the manner of HotSpot's `print_frame_layout`. Frames are numbered from #1, the youngest.
impl fmt::Display for StackPicture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[Describe stack layout]")?;
        for (number, frame) in (1..).zip(&self.frames) {
            let methods: Vec<String> = frame.activations.iter().map(Activation::to_string).collect();
            let tier = format!("{:?}", frame.tier).to_lowercase();
            write!(f, "\n #{number} {tier} frame, {} bytes  {}", frame.high - frame.low, methods.join(" > "))?;
        }
        for word in self.words.iter().chain(self.registers.iter().filter(|word| !word.meanings.is_empty())) {
            let place = word.register.clone().unwrap_or_else(|| format!("{:#018x}", word.address));
            write!(f, "\n {place:>18}: 0x{}", word.bits)?;
            for (index, meaning) in word.meanings.iter().enumerate() {
                let lead = if index == 0 { String::new() } else { format!("\n{:39}", "") };
                write!(f, "{lead} #{} {}", meaning.frame + 1, meaning.label)?;
                if let Some(name) = &meaning.variable {
                    write!(f, " ({name})")?;
                }
                if let Some(value) = &meaning.value {
                    write!(f, " = {value}")?;
                }
            }
            if word.overlap {
                write!(f, "  <-- overlapping storage")?;
            }
        }
        Ok(())
    }
}
