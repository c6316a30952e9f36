//! Events of the runtime: loaders, classes, collections and broken rules.

use super::{Site, StackPicture};
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The VM has met a class loader for the first time. The boot, platform and app loaders exist before any run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LoaderEvent {
    pub id: u32,
    /// How other events spell this loader: `boot`, the name that it was given, or else the name of its class.
    pub name: String,
    /// The loader that it delegates to.
    pub parent: Option<u32>,
}

/// A loader has defined a class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ClassLoadEvent {
    /// Spelt `pkg.Class`.
    pub class: String,
    pub loader: String,
    pub loader_id: u32,
    /// Whether the class belongs to the class library rather than to the program.
    pub jdk: bool,
    /// The `SourceFile` attribute, such as `Shapes.java`.
    pub source_file: Option<String>,
    /// The superclass, then the interfaces that the class names.
    pub supertypes: Vec<String>,
    /// For a class of the program, the descriptors of each name that several of its methods share.
    pub overloads: BTreeMap<String, Vec<String>>,
    /// Where its bytes came from, as `-verbose:class` says it: a URL, or a word for bytes that were made at run time.
    pub source: String,
}

/// The collector has run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct CollectionEvent {
    /// Whether it moved the whole heap, not only the nursery.
    pub major: bool,
    pub bytes_before: u64,
    pub bytes_after: u64,
    /// Whether `System.gc()` asked for it.
    pub requested: bool,
    pub cause: CollectionCause,
    /// The part of `bytes_before` that was in the young generation. Afterwards that is empty.
    pub young_before: u64,
    /// The size of the old generation past which a collection was to be a major one.
    pub major_at: u64,
}

/// Why the collector ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CollectionCause {
    /// An object did not fit in the young generation.
    YoungFull,
    /// The old generation had grown past `major_at`.
    OldGrown,
    /// `System.gc()`.
    Requested,
    /// An object did not fit within the heap's limit. Such a collection clears soft references too.
    HeapFull,
}

/// A rule that the VM relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    /// Nothing may allocate or load a class while collection is disabled.
    NoGc,
    /// No stack word belongs to two frames.
    FrameOverlap,
    /// An uninterruptible method does nothing that could yield.
    Uninterruptible,
}

/// A rule has been broken.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ViolationEvent {
    pub rule: Rule,
    pub message: String,
    /// The Java stack at that moment, innermost frame first.
    pub stack: Vec<Site>,
    /// The frames at that moment, if the violation stopped the run.
    pub picture: Option<Arc<StackPicture>>,
}

/// Something that is allowed, but probably not what the author meant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct WarningEvent {
    /// The method or class that it concerns.
    pub subject: String,
    pub message: String,
}
