//! A match without a wildcard on every public enum that allows one. This only has to compile.

use siphon::course::*;
use siphon::events::*;
use siphon::host::*;
use siphon::vm::*;
use std::sync::Arc;

macro_rules! matched_whole {
    ($($name:ident { $($variant:ident $(($type:ty))?),* })*) => {$(
        const _: fn($name) = |value| match value { $($name::$variant { .. } => {})* };
        $($(const _: fn($type) -> $name = $name::$variant;)?)*
    )*};
}

matched_whole! {
    Arch { Ppc64, Sparc }
    Mode { Mixed, Interpret, Compile }
    Backend { Wasm, Stepper }
    Clock { Virtual, Real }
    Bug { PragmaLoader, OsrAnnotationGc, DeoptLocals }
    DeoptRule { Fix7009361, Jdk8 }
    Policy { Hotspot, Jikes }
    Pause { OutOfBudget, NeedPack(String) }
    BuildError { Compile, Failed(Failure) }
    Severity { Error, Warning, Note }
    JavacStatus { OutOfBudget, NeedPack(String), Idle, Done(Compiled), Halted(Failure) }
    Status { OutOfBudget, NeedPack(String), NeedInput, Exited(i32), Halted(Failure) }
    FailureKind { Usage, OutsideSubset, Internal, Limit }

    Stream { Out, Err }
    Input { Bytes(Vec<u8>), End, Pending }
    Pack { Ready(Arc<[u8]>), Pending, Unavailable(String) }
    FileKind { File, Directory, Link, Other }
    FileError {
        NotFound, Other, BadHandle, Denied, Exists, CrossDevice, NotDirectory, IsDirectory, Invalid, TooManyOpen,
        NoSpace, ReadOnly, NameTooLong, NotEmpty, LinkLoop, Unsupported
    }

    Format { Text, Gradescope, Junit, Csv }
    Verdict { Passed, Wrong, Limit, CompileError, Unusable, OutsideSubset, SiphonFailed }

    Binding { Static, ExactType, ConstantHandle, Assumption(String), Guard(String), Dynamic }
    TrapReason {
        NullCheck, Div0Check, RangeCheck, ArrayCheck, ClassCheck, BimorphicOrOptimizedTypeCheck, UnstableIf, Unreached,
        Unloaded, Uninitialized, Predicate, Constraint, Unhandled
    }
    TrapAction { None, MaybeRecompile, Reinterpret, MakeNotEntrant, MakeNotCompilable }
    WordRole { Local, Operand, Argument, Monitor, Value, Link, SavedRegister, SaveArea, Unused }
    FrameTier { Interpreted, Compiled, Native, Entry }
    Rule { NoGc, FrameOverlap, Uninterruptible }
}

const _: fn(ValueOrigin) -> Option<(String, u32)> = |origin| match origin {
    ValueOrigin::Register { name, address } | ValueOrigin::Word { name, address } => Some((name, address)),
    ValueOrigin::Removed { class, object } => Some((class, object)),
    ValueOrigin::Constant => None,
};

// `EventBody` is open to new kinds.
const _: fn(Box<CompileEvent>) -> EventBody = EventBody::Compile;
const _: fn(Box<InlineEvent>) -> EventBody = EventBody::Inline;
const _: fn(LoaderEvent) -> EventBody = EventBody::Loader;
const _: fn(ClassLoadEvent) -> EventBody = EventBody::ClassLoad;
const _: fn(NotCompiledEvent) -> EventBody = EventBody::NotCompiled;
const _: fn(OsrEvent) -> EventBody = EventBody::Osr;
const _: fn(DeoptEvent) -> EventBody = EventBody::Deopt;
const _: fn(InvalidateEvent) -> EventBody = EventBody::Invalidate;
const _: fn(HandleCallEvent) -> EventBody = EventBody::HandleCall;
const _: fn(CollectionEvent) -> EventBody = EventBody::Collection;
const _: fn(ViolationEvent) -> EventBody = EventBody::Violation;
const _: fn(WarningEvent) -> EventBody = EventBody::Warning;
const _: fn(u32) -> EventBody = |limit| EventBody::Truncated { limit };
