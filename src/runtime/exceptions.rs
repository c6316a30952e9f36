//! Constructing the exceptions that the VM itself throws, even when the heap is full.

use crate::heap::Ref;
use crate::runtime::{Attempt, ClassId, Halt, Interrupt, LoaderId, NewException, Resume, Runtime, ThreadId};

const OUT_OF_MEMORY: &str = "java/lang/OutOfMemoryError";
const HEAP_SPACE: &str = "Java heap space";

/// What compiled code may throw without constructing it.
pub const SHARED_EXCEPTIONS: [&str; 5] = [
    "java/lang/NullPointerException",
    "java/lang/ArithmeticException",
    "java/lang/ArrayIndexOutOfBoundsException",
    "java/lang/ClassCastException",
    "java/lang/ArrayStoreException",
];

impl Runtime {
    /// Starts to construct an exception. Returns the call of its constructor, at whose end it is thrown.
    pub fn raise(&mut self, thread: ThreadId, exception: NewException) -> Interrupt {
        let mut outcome = self.construct(thread, &exception);
        // What failed may have had effects and cannot be run again, so there is no stopping to collect.
        if matches!(outcome, Err(Interrupt::HeapFull)) && self.heap.open_emergency_reserve() {
            outcome = self.construct(thread, &exception);
        }
        match outcome {
            Err(Interrupt::HeapFull) => Interrupt::Throw(self.heap.root(self.known.spare_error)),
            Err(Interrupt::ThrowNew(_)) => {
                let message = exception.message.unwrap_or_default();
                Interrupt::halt(Halt::Broken(format!("{} could not be thrown: {message}", exception.class)))
            }
            Ok(call) | Err(call) => call,
        }
    }

    fn construct(&mut self, thread: ThreadId, exception: &NewException) -> Attempt<Interrupt> {
        let NewException { cause, .. } = *exception;
        let class = self.boot_class(exception.class)?;
        self.initialize(thread, class)?;
        let object = self.new_object(class)?;
        let takes_cause =
            |runtime: &Runtime| runtime.classes.declared_method(class, "<init>", "(Ljava/lang/Throwable;)V").is_some();
        let (descriptor, argument, late_cause) = match &exception.message {
            Some(message) => ("(Ljava/lang/String;)V", Some(self.new_string(message)?), cause.non_null()),
            None if !cause.is_null() && takes_cause(self) => ("(Ljava/lang/Throwable;)V", Some(cause), None),
            None => ("()V", None, cause.non_null()),
        };
        let constructor = self.library_method(exception.class, "<init>", descriptor)?;
        let arguments = [object].into_iter().chain(argument).map(Into::into).collect();
        Ok(Interrupt::call(constructor, arguments, [object].into_iter().chain(late_cause).collect(), Resume::Throw))
    }

    /// Makes the exception of a failed check as its constructor would, though with no stack trace yet, and runs no Java.
    /// `None`, with nothing done, if its class is not initialised or the heap may have no room for it and a trace.
    pub fn construct_directly(&mut self, NewException { class, message, .. }: &NewException) -> Option<Ref> {
        const MOST_BYTES_BESIDE_MESSAGE: usize = 16 << 10;
        let (class, message_state) = self.class_of_failed_check(class)?;
        let most_bytes = MOST_BYTES_BESIDE_MESSAGE + 2 * message.as_ref().map_or(0, String::len);
        if !self.classes[class].is_initialized() || !self.heap.has_room_for(most_bytes as u64) {
            return None;
        }
        let exception = self.new_object(class).ok()?;
        let message = message.as_ref().map_or(Ok(Ref::NULL), |message| self.new_string(message)).ok()?;
        self.heap.set_field_ref(exception, self.known.throwable_message, message);
        // This stands for a cause that may yet be set.
        self.heap.set_field_ref(exception, self.known.throwable_cause, exception);
        for (field, default) in self.known.throwable_defaults {
            self.heap.set_field_ref(exception, field, self.heap.get_ref(default));
        }
        if let Some(state) = message_state {
            // A null pointer's message is to be worked out from the first trace that it gets.
            self.heap.set_field(exception, state, 1);
        }
        Some(exception)
    }

    /// The class, if it is loaded, and the offset of any `extendedMessageState`. There are only a few, so they are kept.
    fn class_of_failed_check(&mut self, name: &str) -> Option<(ClassId, Option<u32>)> {
        let kept = self.known.failed_checks.iter().copied().find(|&(class, _)| *self.classes[class].name == *name);
        kept.or_else(|| {
            let class = self.loaders.find(&self.classes, LoaderId::BOOT, name)?;
            let state = self.classes.library_field(class, "extendedMessageState");
            self.known.failed_checks.push((class, state.map(|field| self.classes.field(field).offset)));
            self.known.failed_checks.last().copied()
        })
    }

    /// The exception that [`Runtime::raise`] began, given what it kept.
    pub(super) fn constructed(&mut self, keep: &[Ref]) -> Ref {
        if let [exception, cause] = *keep {
            self.set_named(exception, "cause", cause);
        }
        keep[0]
    }

    /// What to throw when a collection has not made room for an allocation.
    pub fn out_of_memory(&mut self) -> Interrupt {
        if self.heap.open_emergency_reserve() {
            Interrupt::throw(OUT_OF_MEMORY, HEAP_SPACE)
        } else {
            Interrupt::Throw(self.heap.root(self.known.spare_error))
        }
    }

    /// No constructor runs, so each has no message, and `Throwable` takes its null stack trace for one that cannot be set.
    pub fn make_shared_exceptions(&mut self) -> Attempt<()> {
        for class in &SHARED_EXCEPTIONS[self.known.shared_exceptions.len()..] {
            let class = self.boot_class(class)?;
            let exception = self.new_object(class)?;
            self.known.shared_exceptions.push(self.heap.allocate_root(exception)?);
        }
        Ok(())
    }

    /// The one object that stands for every exception of this class, if this run has such objects.
    pub fn shared_exception(&self, class: &str) -> Option<Ref> {
        let index = SHARED_EXCEPTIONS.iter().position(|&shared| shared == class)?;
        Some(self.heap.root(*self.known.shared_exceptions.get(index)?))
    }

    pub(super) fn make_spare_error(&mut self) -> Attempt<()> {
        let error = self.unconstructed_error(OUT_OF_MEMORY, HEAP_SPACE)?;
        self.known.spare_error = self.heap.allocate_root(error)?;
        Ok(())
    }
}
