//! The retry protocol, by which Rust never re-enters the interpreter.
//!
//! An operation that cannot finish by itself returns an [`Interrupt`]. The engine deals with it (runs a Java
//! method, collects, lets another thread run, returns to the host) and then runs the operation again from its start.
//! By then the result is cached or the obstacle is gone. So an operation must have no visible effect before its last
//! possible interrupt, and in exchange nothing is ever half done on the host's stack.

use crate::classfile::{Bci, CpIndex};
use crate::heap::{HeapFull, Ref, Value};
use crate::library::NeedPack;
use crate::runtime::{ClassId, LoaderId, MethodId};
use serde::{Deserialize, Serialize};

pub type Attempt<T> = Result<T, Interrupt>;

/// Why an operation did not finish.
#[derive(Clone, Debug)]
pub enum Interrupt {
    Throw(Ref),
    /// The engine passes this to [`super::Runtime::raise`], which constructs the exception.
    ThrowNew(Box<NewException>),
    /// The engine runs the method above an entry frame, and then calls [`super::Runtime::resume`].
    Call(Box<Upcall>),
    /// The thread has been set aside, or has yielded. It retries when it next runs.
    Block,
    /// The engine collects and retries once. If that fails too, it turns to [`super::Runtime::out_of_memory`].
    HeapFull,
    /// A collection is needed while this thread has disabled them, which breaks a rule of the VM.
    MustNotCollect,
    NeedPack(String),
    /// The inlining policy's own VM is waiting for this file from the host.
    AdviserWaits(String),
    NeedInput,
    Halt(Box<Halt>),
}

/// An exception of the class library that has yet to be constructed.
#[derive(Clone, Debug)]
pub struct NewException {
    /// The internal name, such as `java/lang/LinkageError`.
    pub class: &'static str,
    pub message: Option<String>,
    pub cause: Ref,
}

/// Why the whole VM stops.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Halt {
    Exit(i32),
    /// The program needs a feature outside the subset (status 69).
    Unsupported(String),
    /// A rule of the VM was broken, or Siphon failed (status 70).
    Broken(String),
    /// A limit was reached, or no thread can ever run again (status 124).
    Limit(String),
}

/// A call from the VM into Java.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Upcall {
    /// The very method to run: there is no dispatch, and its class is not initialised for it.
    pub method: MethodId,
    /// One value for each parameter, the receiver first.
    pub arguments: Vec<Value>,
    /// References that the engine keeps as roots meanwhile, and hands back.
    pub keep: Vec<Ref>,
    pub resume: Resume,
}

/// What to do when an upcall ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resume {
    /// Run the interrupted operation again, or pass on the exception.
    Retry,
    /// The callee's result or exception is the interrupted native's.
    Return,
    /// Run the interrupted native again, and tell it this state and the outcome.
    Native,
    /// The callee was the constructor of `keep[0]`, which is now thrown.
    Throw,
    /// The callee was the class's static initialiser.
    Initialized(ClassId),
    /// The callee was the loader's `loadClass`.
    Loaded {
        loader: LoaderId,
        name: Box<str>,
        purpose: LoadPurpose,
    },
    /// As `inner`, but if the loader has failed, the class goes without what this constant of its pool names.
    Quietly {
        class: ClassId,
        index: CpIndex,
        inner: Box<Resume>,
    },
    /// The callee was one of the linkers in `MethodHandleNatives`.
    Handle(HandleStep),
    Thread(ThreadStep),
}

/// Why a loader was asked for a class, which decides how its failure is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LoadPurpose {
    /// `Class.forName`: a `ClassNotFoundException` is passed on.
    Reflection,
    /// It becomes a `NoClassDefFoundError`.
    Linking,
    /// As `Linking`, for the supertype of a class that is being defined.
    Supertype,
}

/// What a linker in `MethodHandleNatives` was asked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum HandleStep {
    /// The `MethodType` of these parameters and this result.
    MethodType(Box<[ClassId]>),
    /// The value of a constant.
    Constant(ClassId, CpIndex),
    /// The invoker of a call. Its appendix is left in the array that the upcall keeps.
    Call(LinkSite),
}

/// Something that is linked once. Two `invokedynamic` instructions are two sites even if they share a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LinkSite {
    Constant(ClassId, CpIndex),
    Instruction(MethodId, Bci),
}

/// Which of the calls that make up a thread's life has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ThreadStep {
    /// The program's `main`. If it throws, the exit status is 1.
    Main,
    Run,
    UncaughtHandler,
    /// The report that the handler itself has thrown.
    HandlerFailure,
    Exit,
    /// The shutdown hooks, which the last thread that is no daemon runs.
    Shutdown,
}

/// How the engine goes on after an upcall.
#[derive(Clone, Debug)]
pub enum Resumed {
    Retry,
    Return(Value),
    Native(NativeState),
    ThreadEnded,
}

/// What a native that made an upcall is told when it runs again.
#[derive(Clone, Debug)]
pub struct NativeState {
    pub keep: Vec<Ref>,
    pub outcome: Result<Value, Ref>,
}

impl NativeState {
    /// For a native that returns the object that it kept, unless the upcall threw.
    pub fn kept(self) -> Attempt<Value> {
        self.outcome.map(|_| self.keep[0].into()).map_err(Interrupt::Throw)
    }
}

impl Interrupt {
    /// Throws an exception of the class library, given by its internal name.
    #[cold]
    pub fn throw(class: &'static str, message: impl Into<String>) -> Interrupt {
        Interrupt::throw_caused(class, Some(message.into()), Ref::NULL)
    }

    /// Throws an exception that has no message.
    #[cold]
    pub fn throw_plain(class: &'static str) -> Interrupt {
        Interrupt::throw_caused(class, None, Ref::NULL)
    }

    #[cold]
    pub fn throw_caused(class: &'static str, message: Option<String>, cause: Ref) -> Interrupt {
        Interrupt::ThrowNew(Box::new(NewException { class, message, cause }))
    }

    #[cold]
    pub fn null_pointer() -> Interrupt {
        Interrupt::throw_plain("java/lang/NullPointerException")
    }

    #[cold]
    pub(super) fn incompatible(message: String) -> Interrupt {
        Interrupt::throw("java/lang/IncompatibleClassChangeError", message)
    }

    #[cold]
    pub fn index_out_of_bounds(index: i32, length: i32) -> Interrupt {
        let message = format!("Index {index} out of bounds for length {length}");
        Interrupt::throw("java/lang/ArrayIndexOutOfBoundsException", message)
    }

    #[cold]
    pub fn division_by_zero() -> Interrupt {
        Interrupt::throw("java/lang/ArithmeticException", "/ by zero")
    }

    #[cold]
    pub fn negative_array_size(length: i32) -> Interrupt {
        Interrupt::throw("java/lang/NegativeArraySizeException", length.to_string())
    }

    pub fn call(method: MethodId, arguments: Vec<Value>, keep: Vec<Ref>, resume: Resume) -> Interrupt {
        Interrupt::Call(Box::new(Upcall { method, arguments, keep, resume }))
    }

    #[cold]
    pub fn halt(halt: Halt) -> Interrupt {
        Interrupt::Halt(Box::new(halt))
    }
}

impl From<HeapFull> for Interrupt {
    fn from(_: HeapFull) -> Interrupt {
        Interrupt::HeapFull
    }
}

impl From<NeedPack> for Interrupt {
    fn from(NeedPack(name): NeedPack) -> Interrupt {
        Interrupt::NeedPack(name)
    }
}
