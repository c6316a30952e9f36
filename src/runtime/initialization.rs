//! Linking and initialisation (JVMS 5.4 and 5.5).
//!
//! The specification's procedure is recursive, and runs Java code in the middle. Here it is retried after each static
//! initialiser, so a class's [`ClassState`] has to tell a retry from a request made *inside* an initialiser, which
//! must go through at once and see the class half made.

use super::{Attempt, ClassId, ClassState, Interrupt, Resume, Resumed, Runtime, ThreadId, ThreadState};
use crate::heap::layout::class_record;
use crate::heap::{Cell, Ref};

impl Runtime {
    /// Links a class and its supertypes: verifies them, and gives their constant fields their values.
    pub fn link(&mut self, thread: ThreadId, class: ClassId) -> Attempt<()> {
        if self.classes[class].state != ClassState::Loaded {
            return Ok(());
        }
        let mut unlinked: Vec<_> =
            self.superclasses(class).chain(self.classes[class].all_interfaces.iter().copied()).collect();
        unlinked.retain(|&class| self.classes[class].state == ClassState::Loaded);
        // A supertype is always older than its subtypes.
        unlinked.sort_unstable();
        unlinked.into_iter().try_for_each(|class| self.link_one(thread, class))
    }

    fn link_one(&mut self, thread: ThreadId, class: ClassId) -> Attempt<()> {
        if !self.classes[class].is_jdk() {
            self.verify(thread, class)?;
            self.constrain_overrides(class)?;
        }
        for field in self.classes[class].fields() {
            if let Some(index) = self.field_info(field).constant_value {
                let value = self.literal(class, index)?;
                self.store(self.fields[field].field_type, self.fields[field].offset, value);
            }
        }
        self.classes[class].state = ClassState::Linked;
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
            self.classes[class].state = match &outcome {
                Err(Interrupt::Call(call)) => {
                    ClassState::Claimed { thread, behind: Some(self.methods[call.method].class) }
                }
                Err(Interrupt::ThrowNew(error)) => {
                    let note = self.note_failure(thread, &error.class.replace('/', "."), error.message.as_deref());
                    ClassState::Failed(note.unwrap_or_default())
                }
                _ => continue,
            };
            self.wake_awaiting(class);
        }
        outcome
    }

    /// Whether it falls to this request to initialise the class.
    fn claim(&mut self, thread: ThreadId, class: ClassId) -> Attempt<bool> {
        match self.classes[class].state {
            ClassState::Initialized => return Ok(false),
            ClassState::Failed(cause) => {
                let message = Some(format!("Could not initialize class {}", self.class_name(class)));
                return Err(Interrupt::throw_caused("java/lang/NoClassDefFoundError", message, self.heap.root(cause)));
            }
            _ if self.initializing_thread(class).is_some_and(|other| other != thread) => {
                self.scheduler.awaiting_classes.push((class, thread));
                return Err(self.block(thread, ThreadState::AwaitingClass(class), None));
            }
            ClassState::Initializing(_) => return Ok(false),
            ClassState::Claimed { behind: Some(other), .. } if !self.classes[other].is_initialized() => {
                return Ok(false);
            }
            _ => self.classes[class].state = ClassState::Claimed { thread, behind: None },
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
            } else if current != class && self.has_instance_code(current) {
                self.initialize(thread, current)?;
            }
        }
        Ok(())
    }

    fn has_instance_code(&self, interface: ClassId) -> bool {
        let mut flags = self.classes[interface].methods().map(|method| self.methods[method].flags);
        flags.any(|flags| !flags.is_abstract() && !flags.is_static())
    }

    fn start_initializer(&mut self, thread: ThreadId, class: ClassId) -> Attempt<()> {
        let Some(initializer) = self.declared_method(class, "<clinit>", "()V") else {
            self.mark_initialized(class);
            return Ok(());
        };
        self.classes[class].state = ClassState::Initializing(thread);
        Err(Interrupt::call(initializer, Vec::new(), Vec::new(), Resume::Initialized(class)))
    }

    pub(super) fn mark_initialized(&mut self, class: ClassId) {
        self.classes[class].state = ClassState::Initialized;
        self.heap.set(self.classes[class].record.at(class_record::INITIALIZED), 1u32);
        self.wake_awaiting(class);
    }

    pub(super) fn initializer_ended(
        &mut self,
        thread: ThreadId,
        class: ClassId,
        exception: Option<Ref>,
    ) -> Attempt<Resumed> {
        let Some(exception) = exception else {
            self.mark_initialized(class);
            return Ok(Resumed::Retry);
        };
        let detail = self.named_ref(exception, "detailMessage").map(|message| self.string(message));
        let note = self.note_failure(thread, &self.class_name(self.class_of(exception)), detail.as_deref());
        if let Ok(note) = note {
            for field in ["backtrace", "depth", "stackTrace"] {
                self.set_named(self.heap.root(note), field, self.get_named(exception, field));
            }
        }
        self.classes[class].state = ClassState::Failed(note.clone().unwrap_or_default());
        self.wake_awaiting(class);
        // The subtypes that were waiting for it fail too, of the error that is about to be thrown.
        let is_error = self.is_instance(exception, self.known.error);
        let waiting = ClassState::Claimed { thread, behind: Some(class) };
        for heir in self.classes.indices() {
            if self.classes[heir].state == waiting {
                let wrapped =
                    (!is_error).then(|| self.note_failure(thread, "java.lang.ExceptionInInitializerError", None));
                self.classes[heir].state =
                    ClassState::Failed(wrapped.unwrap_or_else(|| note.clone()).unwrap_or_default());
                self.wake_awaiting(heir);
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

    /// The thread that is initialising a class, if one is.
    pub fn initializing_thread(&self, class: ClassId) -> Option<ThreadId> {
        match self.classes[class].state {
            ClassState::Claimed { thread, .. } | ClassState::Initializing(thread) => Some(thread),
            _ => None,
        }
    }

    fn wake_awaiting(&mut self, class: ClassId) {
        let woken: Vec<_> = self.scheduler.awaiting_classes.extract_if(.., |(awaited, _)| *awaited == class).collect();
        woken.into_iter().for_each(|(_, thread)| self.wake(thread));
    }
}
