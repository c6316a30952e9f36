//! The bytecode verifier, which is why the interpreter may trust untagged words.
//!
//! Code that passes has these properties:
//!
//! - **Control:** every jump lands on an instruction, and none runs off the end.
//! - **Slots:** the operand stack neither overflows nor underflows, no local is read before it is written, and no long
//!   or double is taken apart.
//! - **Types:** every operand has the type that its instruction, field or method asks for.
//! - **Objects:** none is used before a constructor has run on it, and protected members of another package are
//!   reached only through the class's own instances.
//!
//! Interfaces are not checked: any object passes for any interface, and `invokeinterface` tests its receiver when it
//! runs. Whether monitors are balanced is also left until then.
//!
//! One set of [`rules`] serves two drivers. Since Java 6 the compiler writes down the types at each branch target, and
//! [`checking`] confirms them in one pass. For older files, [`inference`] works them out. Types are names for as long
//! as possible, and a class is loaded only to decide whether one name may stand for a different one. Loading sooner
//! would show: a subclass that arrives early spoils the optimiser's view of the hierarchy.

mod checking;
mod frame;
mod inference;
mod members;
mod rules;
mod stack_map;
mod types;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Bci, ClassFile, Code, CodeError, CpIndex, MemberRef, MethodInfo, decode_at};
use frame::Frame;
use types::Type;

/// The most slots that verifying one method may look at. The largest methods of the JDK stay far below it.
const MAX_WORK: usize = 20_000_000;

/// What the verifier asks about other classes.
pub trait Hierarchy {
    type Class: Copy + Eq;
    /// Why a class cannot be had, at least for now.
    type Error;

    /// The class that is being verified.
    fn current(&self) -> Self::Class;
    /// What a name, which is not an array's, means to the current class.
    fn load(&mut self, name: &str) -> Result<Self::Class, Self::Error>;
    fn name(&self, class: Self::Class) -> &str;
    fn superclass(&self, class: Self::Class) -> Option<Self::Class>;
    fn is_interface(&self, class: Self::Class) -> bool;
    /// Whether the field or method that `class` has or inherits is protected, and declared outside the current
    /// class's run-time package.
    fn is_protected_elsewhere(&self, class: Self::Class, name: &str, descriptor: &str) -> bool;
}

/// Why a class was not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unverified<E> {
    Rejected(Box<VerifyError>),
    Loading(E),
}

/// A rule that the code breaks. It prints as the head of HotSpot's message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}\nException Details:\n  Location:\n    {method} @{bci}: {instruction}\n  Reason:\n    {reason}\n")]
pub struct VerifyError {
    /// As in `p/C.m(I)V`.
    pub method: String,
    pub bci: Bci,
    pub instruction: &'static str,
    pub cause: &'static str,
    pub reason: String,
}

/// Causes that lie in a table beside the code, which can be checked only once the code has been decoded.
const BAD_HANDLER: &str = "Illegal exception table range";
const BAD_VARIABLE: &str = "Illegal local variable table range";
const BAD_STACK_MAP: &str = "StackMapTable format error";

impl VerifyError {
    /// The class of the error that Java code sees.
    pub fn java_class(&self) -> &'static str {
        match self.cause {
            BAD_HANDLER | BAD_VARIABLE | BAD_STACK_MAP => "java/lang/ClassFormatError",
            _ => "java/lang/VerifyError",
        }
    }
}

/// Verifies one method of a class whose format has been checked.
pub fn verify_method<H: Hierarchy>(
    class: &ClassFile,
    method: &MethodInfo,
    hierarchy: &mut H,
) -> Result<(), Unverified<H::Error>> {
    let Some(code) = &method.code else { return Ok(()) };
    let own_name = &hierarchy.name(hierarchy.current()).to_owned();
    let (names, frame) = Default::default();
    let mut verifier = Verifier { class, own_name, method, code, hierarchy, names, frame, bci: 0, work: 0 };
    match class.version.major {
        ..50 => verifier.infer(),
        // Java 6 made stack maps optional.
        50 => match verifier.check() {
            Err(Unverified::Rejected(error)) if error.cause != BAD_STACK_MAP => verifier.infer(),
            outcome => outcome,
        },
        _ => verifier.check(),
    }
}

type Verified<T, H> = Result<T, Unverified<<H as Hierarchy>::Error>>;

struct Verifier<'a, H> {
    class: &'a ClassFile,
    /// A hidden class has a name that no descriptor can spell, in place of the one in its file.
    own_name: &'a str,
    method: &'a MethodInfo,
    code: &'a Code,
    hierarchy: &'a mut H,
    /// The class names that [`Type::Object`] numbers.
    names: IndexSet<Box<str>, FxBuildHasher>,
    /// The types before the instruction at `bci`.
    frame: Frame,
    bci: Bci,
    work: usize,
}

impl<'a, H: Hierarchy> Verifier<'a, H> {
    /// The name of the class that a constant resolves to.
    fn class_at(&self, index: CpIndex) -> &'a str {
        if index == self.class.this_class { self.own_name } else { self.class.pool.class_name(index) }
    }

    fn member_at(&self, index: CpIndex) -> MemberRef<'a> {
        let member = self.class.pool.member(index);
        MemberRef { class: self.class_at(member.class_index), ..member }
    }

    #[cold]
    fn rejection(&self, cause: &'static str, reason: impl Into<String>) -> Unverified<H::Error> {
        let instruction = decode_at(self.code, &self.class.pool, self.bci);
        Unverified::Rejected(Box::new(VerifyError {
            method: format!("{}.{}{}", self.class.name, self.method.name, self.method.descriptor),
            bci: self.bci,
            instruction: instruction.map_or("<illegal>", |instruction| instruction.mnemonic()),
            cause,
            reason: reason.into(),
        }))
    }

    fn require(&self, holds: bool, cause: &'static str) -> Verified<(), H> {
        if holds { Ok(()) } else { Err(self.rejection(cause, "Error exists in the bytecode")) }
    }

    fn malformed(&mut self, error: CodeError) -> Unverified<H::Error> {
        self.bci = error.bci;
        self.rejection(error.cause, "Error exists in the bytecode")
    }

    /// Counts work, since handlers times locals times instructions could otherwise take for ever.
    fn charge(&mut self, slots: usize) -> Verified<(), H> {
        self.work += slots;
        self.require(self.work <= MAX_WORK, "The method is too complex to analyse")
    }

    /// What each handler finds on its stack.
    fn caught_types(&mut self) -> Verified<Vec<Type>, H> {
        let (code, throwable) = (self.code, self.object("java/lang/Throwable"));
        let mut caught = Vec::with_capacity(code.handlers.len());
        for handler in &code.handlers {
            self.bci = handler.target;
            let exception = handler.class.map_or(throwable, |index| self.object(self.class_at(index)));
            if !self.is_assignable(exception, throwable)? {
                let cause = "Catch type is not a subclass of Throwable in exception handler";
                return Err(self.mismatch(cause, exception, "constant pool", &self.show(throwable)));
            }
            caught.push(exception);
        }
        Ok(caught)
    }
}
