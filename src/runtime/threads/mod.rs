//! Green threads: which one runs, what time it is, and how they wait for each other.
//!
//! Threads take turns in a fixed order, for a fixed number of steps, unless a seed decides both. Nothing here depends on
//! the host, so a run can be repeated exactly.
//!
//! A call that waits sets the thread's state and returns `Interrupt::Block`. When the thread runs again the same call
//! is retried, and finds that it has already waited.

mod clock;

mod java_thread;

mod seeded;

mod scheduler;

mod monitors;

mod usage;

mod dump;

mod waiting;

pub use clock::Clock;
pub use dump::Lock;
pub(super) use java_thread::ThreadFields;
pub use java_thread::ThreadState;
pub use monitors::Monitors;
pub use scheduler::Threads;
pub use usage::{ThreadUsage, Usage};
