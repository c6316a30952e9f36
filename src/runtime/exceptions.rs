//! The exceptions that the VM itself throws, with HotSpot's messages.

use super::{Attempt, ClassId, Halt, Interrupt, LoaderId, NewException, Resume, Runtime, ThreadId};
use crate::heap::Ref;

const OUT_OF_MEMORY: &str = "java/lang/OutOfMemoryError";
const HEAP_SPACE: &str = "Java heap space";

impl Interrupt {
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
}

impl Runtime {
    /// Starts to construct an exception. The answer is the call of its constructor, at whose end it is thrown.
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
        let takes_cause = self.declared_method(class, "<init>", "(Ljava/lang/Throwable;)V").is_some();
        let (descriptor, argument, late_cause) = match &exception.message {
            Some(message) => ("(Ljava/lang/String;)V", Some(self.new_string(message)?), cause.non_null()),
            None if takes_cause && !cause.is_null() => ("(Ljava/lang/Throwable;)V", Some(cause), None),
            None => ("()V", None, cause.non_null()),
        };
        let constructor = self.library_method(exception.class, "<init>", descriptor)?;
        let arguments = [object].into_iter().chain(argument).map(Into::into).collect();
        Ok(Interrupt::call(constructor, arguments, [object].into_iter().chain(late_cause).collect(), Resume::Throw))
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

    pub(super) fn make_spare_error(&mut self) -> Attempt<()> {
        let error = self.unconstructed_error(OUT_OF_MEMORY, HEAP_SPACE)?;
        self.known.spare_error = self.heap.allocate_root(error)?;
        Ok(())
    }

    /// An error with a message and nothing else. `Throwable` takes its null fields to mean that they cannot be set.
    pub(super) fn unconstructed_error(&mut self, class: &str, message: &str) -> Attempt<Ref> {
        let class = self.boot_class(class)?;
        let (error, message) = (self.new_object(class)?, self.new_string(message)?);
        self.set_named(error, "detailMessage", message);
        Ok(error)
    }

    /// A class's module and loader: `module java.base of loader 'bootstrap'`.
    pub fn whereabouts(&self, class: ClassId, with_parent: bool) -> String {
        let class = &self.classes[class];
        let module = match &self.modules[class.module] {
            super::Module { name: None, .. } => "unnamed module".to_owned(),
            super::Module { name: Some(name), version: Some(version), .. } if !class.is_jdk() => {
                format!("module {name}@{version}")
            }
            super::Module { name: Some(name), .. } => format!("module {name}"),
        };
        let mut place = format!("{module} of loader {}", self.loader_in_message(class.loader));
        if with_parent && !self.loaders[class.loader].built_in && class.loader != LoaderId::BOOT {
            let parent = self.loaders[class.loader].parent.unwrap_or(LoaderId::BOOT);
            place += &format!(", parent loader {}", self.loader_in_message(parent));
        }
        place
    }

    /// Where two classes are, as HotSpot says in brackets after a message about both.
    pub fn whereabouts_of_both(&self, one: ClassId, other: ClassId, with_parent: bool) -> String {
        let (first, second) = (self.class_name(one), self.class_name(other));
        let place = self.whereabouts(one, with_parent);
        if self.classes[one].module == self.classes[other].module {
            format!("{first} and {second} are in {place}")
        } else {
            format!("{first} is in {place}; {second} is in {}", self.whereabouts(other, with_parent))
        }
    }

    #[cold]
    pub fn class_cast_error(&self, from: ClassId, to: ClassId) -> Interrupt {
        let (places, from, to) =
            (self.whereabouts_of_both(from, to, false), self.class_name(from), self.class_name(to));
        Interrupt::throw(
            "java/lang/ClassCastException",
            format!("class {from} cannot be cast to class {to} ({places})"),
        )
    }

    /// For storing an object of this class in an array that cannot hold it.
    #[cold]
    pub fn array_store_error(&self, class: ClassId) -> Interrupt {
        Interrupt::throw("java/lang/ArrayStoreException", self.class_name(class))
    }
}
