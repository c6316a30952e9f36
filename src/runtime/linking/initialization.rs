//! Linking and initialisation (JVMS 5.4 and 5.5).
//!
//! The specification's procedure is recursive, and runs Java code in the middle. Here it is retried after each static
//! initialiser, so a class's [`ClassState`] has to tell a retry from a request made *inside* an initialiser, which
//! must go through at once and see the class half made.

use crate::classfile::FieldType;
use crate::heap::{Cell, Ref, Value};
use crate::runtime::objects::BOXES;
use crate::runtime::{Attempt, ClassId, ClassState, Interrupt, Resume, Resumed, Runtime, ThreadId};

impl Runtime {
    /// Links a class and its supertypes: verifies them, and gives their constant fields their values.
    pub fn link(&mut self, thread: ThreadId, class: ClassId) -> Attempt<()> {
        if self.classes[class].state != ClassState::Loaded {
            return Ok(());
        }
        let mut unlinked: Vec<_> =
            self.classes.superclasses(class).chain(self.classes[class].all_interfaces.iter().copied()).collect();
        unlinked.retain(|&class| self.classes[class].state == ClassState::Loaded);
        // A supertype is always older than its subtypes.
        unlinked.sort_unstable();
        for class in unlinked {
            self.link_one(thread, class)?;
        }
        Ok(())
    }

    fn link_one(&mut self, thread: ThreadId, class: ClassId) -> Attempt<()> {
        if !self.classes[class].is_jdk() {
            self.verify(thread, class)?;
            self.constrain_overrides(class)?;
        }
        for field in self.classes[class].fields() {
            if let Some(index) = self.classes.field_info(field).constant_value {
                let value = self.literal(class, index)?;
                self.heap.store(self.classes.field(field).field_type, self.classes.field(field).offset, value);
            }
        }
        self.classes.set_state(&mut self.heap, class, ClassState::Linked);
        Ok(())
    }

    /// Succeeds once the thread may use the class: it is initialised, or this very thread is initialising it.
    #[inline]
    pub fn initialize(&mut self, thread: ThreadId, class: ClassId) -> Attempt<()> {
        if self.classes[class].is_initialized() { Ok(()) } else { self.initialize_slowly(thread, class) }
    }

    /// A class of the class library, ready for use.
    pub fn initialized_boot_class(&mut self, thread: ThreadId, name: &str) -> Attempt<ClassId> {
        let class = self.boot_class(name)?;
        self.initialize(thread, class).map(|()| class)
    }

    /// A new box that holds the value. A reference is its own box.
    pub fn boxed(&mut self, thread: ThreadId, field_type: FieldType, value: Value) -> Attempt<Ref> {
        let Some(name) = BOXES.get(field_type as usize) else { return Ok(value.reference()) };
        let class = self.initialized_boot_class(thread, name)?;
        let object = self.new_object(class)?;
        self.set_named(object, "value", value);
        Ok(object)
    }

    fn initialize_slowly(&mut self, thread: ThreadId, class: ClassId) -> Attempt<()> {
        self.link(thread, class)?;
        // Claims go up the chain of superclasses, and initialisers run down it.
        let mut claimed = Vec::new();
        let mut next = Some(class);
        let mut outcome = Ok(());
        while let Some(class) = next.take() {
            match self.claim(thread, class) {
                Ok(true) => {
                    claimed.push(class);
                    next = self.classes[class].superclass.filter(|_| !self.classes[class].is_interface());
                }
                Ok(false) => {}
                Err(interrupt) => outcome = Err(interrupt),
            }
        }
        while let (Ok(()), Some(&class)) = (&outcome, claimed.last()) {
            outcome = self.initialize_interfaces(thread, class).and_then(|()| self.start_initializer(thread, class));
            claimed.pop_if(|class| !matches!(self.classes[*class].state, ClassState::Claimed { .. }));
        }
        for class in claimed {
            let state = match &outcome {
                Err(Interrupt::Call(call)) => {
                    ClassState::Claimed { thread, behind: Some(self.classes.method(call.method).class) }
                }
                Err(Interrupt::ThrowNew(error)) => {
                    let note = self.note_failure(thread, &error.class.replace('/', "."), error.message.as_deref());
                    ClassState::Failed(note.unwrap_or_default())
                }
                _ => continue,
            };
            self.announce_state(class, state);
        }
        outcome
    }

    /// Whether it falls to this request to initialise the class.
    fn claim(&mut self, thread: ThreadId, class: ClassId) -> Attempt<bool> {
        match self.classes[class].state {
            ClassState::Initialized => return Ok(false),
            ClassState::Failed(cause) => {
                let message = Some(format!("Could not initialize class {}", self.classes.class_name(class)));
                return Err(Interrupt::throw_caused("java/lang/NoClassDefFoundError", message, self.heap.root(cause)));
            }
            _ if self.classes.initializing_thread(class).is_some_and(|other| other != thread) => {
                return Err(self.threads.await_class(&mut self.heap, thread, class));
            }
            ClassState::Initializing(_) => return Ok(false),
            ClassState::Claimed { behind: Some(other), .. } if !self.classes[other].is_initialized() => {
                return Ok(false);
            }
            _ => self.classes.set_state(&mut self.heap, class, ClassState::Claimed { thread, behind: None }),
        }
        Ok(true)
    }

    /// Initialises the interfaces of a class that have default methods, each after its own superinterfaces.
    fn initialize_interfaces(&mut self, thread: ThreadId, class: ClassId) -> Attempt<()> {
        if self.classes[class].is_interface() {
            return Ok(());
        }
        let mut seen = rustc_hash::FxHashSet::default();
        let mut path = vec![(class, 0)];
        while let Some((current, visited)) = path.pop() {
            if let Some(&interface) = self.classes[current].interfaces.get(visited) {
                path.push((current, visited + 1));
                path.extend(seen.insert(interface).then_some((interface, 0)));
            } else if current != class && self.classes.has_instance_code(current) {
                self.initialize(thread, current)?;
            }
        }
        Ok(())
    }

    fn start_initializer(&mut self, thread: ThreadId, class: ClassId) -> Attempt<()> {
        let Some(initializer) = self.classes.declared_method(class, "<clinit>", "()V") else {
            self.announce_state(class, ClassState::Initialized);
            return Ok(());
        };
        self.classes.set_state(&mut self.heap, class, ClassState::Initializing(thread));
        Err(Interrupt::call(initializer, Vec::new(), Vec::new(), Resume::Initialized(class)))
    }

    /// Changes a class's state, and lets the threads that wait for it look again.
    fn announce_state(&mut self, class: ClassId, state: ClassState) {
        self.classes.set_state(&mut self.heap, class, state);
        self.threads.wake_awaiting(&mut self.heap, class);
    }

    pub(in crate::runtime) fn initializer_ended(
        &mut self,
        thread: ThreadId,
        class: ClassId,
        exception: Option<Ref>,
    ) -> Attempt<Resumed> {
        let Some(exception) = exception else {
            self.announce_state(class, ClassState::Initialized);
            return Ok(Resumed::Retry);
        };
        let detail = self.named_ref(exception, "detailMessage").map(|message| self.string(message));
        let note =
            self.note_failure(thread, &self.classes.class_name(self.heap.class_of(exception)), detail.as_deref());
        if let Ok(note) = note {
            for field in ["backtrace", "depth", "stackTrace"] {
                self.set_named(self.heap.root(note), field, self.get_named(exception, field));
            }
        }
        self.announce_state(class, ClassState::Failed(note.clone().unwrap_or_default()));
        // The subtypes that were waiting for it fail too, of the error that is about to be thrown.
        let is_error = self.is_instance(exception, self.known.error);
        let waiting = ClassState::Claimed { thread, behind: Some(class) };
        for heir in self.classes.ids() {
            if self.classes[heir].state == waiting {
                let wrapped =
                    (!is_error).then(|| self.note_failure(thread, "java.lang.ExceptionInInitializerError", None));
                self.announce_state(
                    heir,
                    ClassState::Failed(wrapped.unwrap_or_else(|| note.clone()).unwrap_or_default()),
                );
            }
        }
        if is_error {
            return Err(Interrupt::Throw(exception));
        }
        Err(Interrupt::throw_caused("java/lang/ExceptionInInitializerError", None, exception))
    }

    /// Keeps what later users of a failed class are told of the cause, which is a description, as in HotSpot.
    /// If there is no room for it, cell 0 will do, which holds null.
    fn note_failure(&mut self, thread: ThreadId, exception: &str, detail: Option<&str>) -> Attempt<Cell> {
        let detail = detail.map(|detail| format!(": {detail}")).unwrap_or_default();
        let message = format!("Exception {exception}{detail} [in thread \"{}\"]", self.thread_name(thread));
        let note = self.unconstructed_error("java/lang/ExceptionInInitializerError", &message)?;
        Ok(self.heap.allocate_root(note)?)
    }

    /// An error with a message and nothing else. `Throwable` takes its null fields to mean that they cannot be set.
    pub(in crate::runtime) fn unconstructed_error(&mut self, class: &str, message: &str) -> Attempt<Ref> {
        let class = self.boot_class(class)?;
        let (error, message) = (self.new_object(class)?, self.new_string(message)?);
        self.set_named(error, "detailMessage", message);
        Ok(error)
    }
}
