//! The calls that make up a thread's life, and how the program ends: with its last user thread, or on a signal.

use crate::heap::Ref;
use crate::runtime::{Attempt, Halt, Interrupt, Resume, Resumed, Runtime, ThreadId, ThreadState, ThreadStep};
use serde::{Deserialize, Serialize};

/// How far the program has come towards its exit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Ending {
    main_failed: bool,
    /// A thread that has failed for want of a module, and how the run ends once its handler has reported that.
    lacks_module: Option<(ThreadId, Halt)>,
    shutting_down: bool,
    /// The exit status for the signal that the process has had,
    signal_status: Option<i32>,
    /// and whether a thread has begun to exit with it.
    signal_is_handled: bool,
}

impl Runtime {
    /// `Thread.start0`.
    pub fn start_thread(&mut self, object: Ref) -> Attempt<ThreadId> {
        let run = self.classes.select(&self.heap, self.heap.class_of(object), self.known.thread_run);
        let thread = self.threads.start(&mut self.heap, object, run)?;
        self.usage.note_start(thread, self.is_virtual_thread(object));
        Ok(thread)
    }

    pub(super) fn thread_step_ended(
        &mut self,
        thread: ThreadId,
        step: ThreadStep,
        exception: Option<Ref>,
    ) -> Attempt<Resumed> {
        let object = self.threads.object(&self.heap, thread);
        let next = |method, arguments, step| Err(Interrupt::call(method, arguments, Vec::new(), Resume::Thread(step)));
        match (step, exception) {
            (ThreadStep::Main | ThreadStep::Run, Some(exception)) => {
                self.ending.main_failed |= step == ThreadStep::Main;
                if self.ending.lacks_module.is_none() {
                    self.ending.lacks_module = self.missing_module_behind(exception).map(|halt| (thread, halt));
                }
                next(self.known.thread_uncaught, vec![object.into(), exception.into()], ThreadStep::UncaughtHandler)
            }
            (ThreadStep::UncaughtHandler, Some(exception)) => {
                let report =
                    self.library_method("sun/launcher/Launcher", "reportHandlerFailure", "(Ljava/lang/Throwable;)V")?;
                next(report, vec![exception.into()], ThreadStep::HandlerFailure)
            }
            (ThreadStep::Main | ThreadStep::Run | ThreadStep::UncaughtHandler | ThreadStep::HandlerFailure, _) => {
                if let Some((_, halt)) = self.ending.lacks_module.take_if(|(failed, _)| *failed == thread) {
                    return Err(Interrupt::halt(halt));
                }
                self.threads.note_return(thread);
                next(self.known.thread_exit, vec![object.into()], ThreadStep::Exit)
            }
            (ThreadStep::Exit, _) => {
                self.monitors.announce_death(&mut self.heap, &mut self.threads, object);
                if self.threads.is_last_user_thread(thread) && !self.ending.shutting_down {
                    self.ending.shutting_down = true;
                    return next(self.known.shutdown, Vec::new(), ThreadStep::Shutdown);
                }
                self.usage.note_end(thread);
                self.threads.end(&mut self.heap, thread);
                Ok(Resumed::ThreadEnded)
            }
            (ThreadStep::Shutdown, _) => {
                let exit = Halt::Exit(self.ending.main_failed.into());
                Err(Interrupt::halt(self.ending.lacks_module.take().map_or(exit, |(_, halt)| halt)))
            }
        }
    }

    /// Has the reference handler start the program's shutdown, when its turn comes.
    pub fn ask_to_exit(&mut self, status: i32) {
        self.ending.signal_status.get_or_insert(status);
        self.threads.wake_reference_handler(&mut self.heap);
    }

    pub fn exit_is_due(&self) -> bool {
        self.ending.signal_status.is_some() && !self.ending.signal_is_handled
    }

    /// Returns the status to exit with.
    pub fn begin_exit(&mut self) -> i32 {
        self.ending.signal_is_handled = true;
        self.ending.signal_status.unwrap_or_default()
    }

    /// The whole VM waits for input, so that a run does not depend on when it comes. But shutdown hooks cannot wait.
    pub fn await_input(&mut self, thread: ThreadId) -> Interrupt {
        const RETRY_NANOS: u64 = 10_000_000;
        if self.ending.signal_status.is_none() {
            return Interrupt::NeedInput;
        }
        let deadline = self.deadline(Some(RETRY_NANOS));
        self.threads.block(&mut self.heap, thread, ThreadState::Sleeping, deadline)
    }
}
