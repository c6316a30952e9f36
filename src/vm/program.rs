//! What is run, and how a run stands.

use serde::Serialize;
use std::collections::BTreeMap;

pub use crate::classfile::Blob;

/// Class files and resources by their path on the class path, such as `shapes/Circle.class`.
pub type Files = BTreeMap<String, Blob>;

/// A compiled program.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// Spelt `pkg.Class`.
    pub main_class: String,
    /// The resources of the `app` loader. A project's jars and class-path folders are also here whole, in a form of
    /// Siphon's own under `META-INF/siphon/`, so that the loader can keep them apart.
    pub files: Files,
    /// What `main` is given.
    pub arguments: Vec<String>,
}

/// Why [`super::Vm::run`] returned.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "status", content = "detail", rename_all = "kebab-case")]
pub enum Status {
    /// The budget is spent. Call `run` again.
    OutOfBudget,
    /// The host did not have this pack yet. Fetch it, and call `run` again.
    NeedPack(String),
    /// The program is waiting for standard input. Call `run` again when the host has some.
    NeedInput,
    /// The program ended, with this status.
    Exited(i32),
    /// Siphon stopped the program.
    Halted(Failure),
}

impl Status {
    /// For work that should have run to its end.
    pub(super) fn into_failure(self) -> Failure {
        match self {
            Status::Halted(failure) => failure,
            other => Failure { kind: FailureKind::Internal, message: format!("the VM stopped early: {other:?}") },
        }
    }
}

/// Why Siphon stopped a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[error("{message}")]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    /// The input cannot be used.
    Usage,
    /// The program reached a feature that Siphon does not have.
    OutsideSubset,
    /// A rule of the VM was broken, or Siphon failed.
    Internal,
    /// A limit was reached, or no thread can ever run again.
    Limit,
}

impl FailureKind {
    /// The status that the command line exits with.
    pub fn exit_status(self) -> i32 {
        match self {
            Self::Usage => 2,
            Self::OutsideSubset => 69,
            Self::Internal => 70,
            Self::Limit => 124,
        }
    }
}
