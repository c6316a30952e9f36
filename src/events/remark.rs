//! What the optimiser did with each allocation, range check, lock and loop, or why it did nothing.

use serde::Serialize;

/// One thing in one compilation. However many copies the passes made of it, it has one remark.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct RemarkEvent {
    /// The `id` of the compilation.
    pub compile: u32,
    pub topic: RemarkTopic,
    /// Where the thing is written.
    pub method: String,
    pub bci: u32,
    /// Whether no copy of it is left in the finished code. A loop is also done if it was unrolled.
    pub done: bool,
    /// A kebab-case code, such as `stored-in-field` or `not-counted`.
    pub reason: String,
    pub descriptor: String,
    pub loader_id: u32,
    pub source_file: Option<String>,
    pub line: Option<u32>,
    /// Whether `method` is the class library's.
    pub jdk: bool,
    /// The `site` of the inlined call that holds it, or null in the compiled method itself.
    pub site: Option<u32>,
    /// The innermost place in the program's own code: the thing itself, or the call by which it was inlined.
    pub own: Option<RemarkPlace>,
    /// The code that decided the matter, if any one place did.
    pub blame: Option<RemarkPlace>,
    /// The innermost place in the program's own code that leads to `blame`.
    pub own_blame: Option<RemarkPlace>,
    /// The class that is allocated, with an array spelt `int[]`.
    pub class: Option<String>,
    pub class_loader_id: Option<u32>,
    /// How many loops of the finished code are around what is left of it. A loop counts itself.
    pub loop_depth: u32,
    /// The reason in plain sentences.
    pub explanation: String,
    /// What a programmer could change. It is null if nothing is worth changing.
    pub advice: Option<String>,
    /// For a range check in the program's own code, the array as the source spells it, if that is known.
    pub array: Option<String>,
}

/// What a remark is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RemarkTopic {
    Allocation,
    RangeCheck,
    Lock,
    Loop,
}

/// An instruction in a compilation, and where it is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct RemarkPlace {
    pub method: String,
    pub descriptor: String,
    pub loader_id: u32,
    pub bci: u32,
    pub source_file: Option<String>,
    pub line: Option<u32>,
    /// The `site` of the inlined call that holds it, or null in the compiled method itself.
    pub site: Option<u32>,
}
