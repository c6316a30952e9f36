//! The threads, as the engine sees them: a stack each, and what each does next.
//!
//! Nothing of a thread is ever on the host's stack. So switching threads is swapping two arrays, and any thread can be
//! walked at any time, for its references or for a stack trace.

pub mod meter;

mod next;

mod walk;

mod roots;

pub use meter::Meter;
pub use next::{Next, Pause};
pub use roots::ReferenceMaps;
pub use walk::Walk;

use crate::frames::{Addr, Arch, Convention, Pc, Stack};
use crate::heap::Ref;
use crate::runtime::{Attempt, Halt, Interrupt, Resume, ThreadId};
use index_vec::{IndexVec, index_vec};
use serde::{Deserialize, Serialize};

/// A SPARC frame is at least 256 bytes, several times what it would be on the x86-64 that `-Xss` is tuned for.
/// With this many times the bytes, a program recurses at least as deep as it does under `java`, and mostly far deeper.
const STACK_SCALE: u64 = 8;
const SMALLEST_STACK: u64 = 256 << 10;
const LARGEST_STACK: u64 = 512 << 20;
/// What the stacks of all threads may hold together.
const ALL_STACKS: u64 = 768 << 20;
/// Room beyond the limit in which to construct the `StackOverflowError`.
const OVERFLOW_RESERVE: u32 = 256 << 10;

#[derive(Clone, Serialize, Deserialize)]
pub struct Threads {
    arch: Arch,
    running: ThreadId,
    /// The running thread's stack.
    pub stack: Stack,
    /// No frame of that stack may reach below this.
    stack_limit: Addr,
    all: IndexVec<ThreadId, Work>,
    /// What the stacks of the other threads hold.
    waiting_stack_bytes: u64,
    /// The thread whose turn is next, if emitted code has found that out and is stopping for it.
    #[serde(skip)]
    pub picked: Option<ThreadId>,
}

/// What the engine holds for one thread.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Work {
    /// `None` while the thread is running, and while it has no frames.
    stack: Option<Stack>,
    /// How much of it was in use when the thread last gave up its turn.
    stack_bytes: u32,
    next: Next,
    /// One for each entry frame, the oldest first.
    upcalls: Vec<Suspended>,
    /// While a `StackOverflowError` is being constructed: how many upcalls there were before.
    overflowed: Option<usize>,
    /// It has not run since a collection last looked at its stack.
    is_idle: bool,
}

/// An operation that is waiting for an upcall to end.
#[derive(Clone, Serialize, Deserialize)]
pub struct Suspended {
    pub resume: Resume,
    pub keep: Vec<Ref>,
    pub retry: Next,
}

impl Threads {
    pub fn new(arch: Arch) -> Threads {
        Threads {
            arch,
            running: ThreadId::from_raw(0),
            stack: arch.convention().new_stack(),
            stack_limit: Addr::TOP,
            all: index_vec![Work::default()],
            waiting_stack_bytes: 0,
            picked: None,
        }
    }

    #[inline]
    pub fn arch(&self) -> Arch {
        self.arch
    }

    #[inline]
    pub fn convention(&self) -> &'static dyn Convention {
        self.arch.convention()
    }

    #[inline]
    pub fn running(&self) -> ThreadId {
        self.running
    }

    pub fn ids(&self) -> impl Iterator<Item = ThreadId> + use<> {
        (0..self.all.len()).map(ThreadId::new)
    }

    /// Leaves a thread with something to do when it next runs.
    pub fn set_next(&mut self, thread: ThreadId, next: Next) {
        self.work(thread).next = next;
    }

    /// What the running thread was left with.
    pub fn take_next(&mut self) -> Next {
        std::mem::take(&mut self.all[self.running].next)
    }

    /// Puts the running thread's stack away, and takes out another's. It fails only after it has done so.
    pub fn switch_to(&mut self, thread: ThreadId) -> Result<(), Halt> {
        let convention = self.convention();
        let incoming = self.work(thread);
        incoming.is_idle = false;
        let stack = incoming.stack.take().unwrap_or_else(|| convention.new_stack());
        self.waiting_stack_bytes -= u64::from(self.all[thread].stack_bytes);

        let mut old = std::mem::replace(&mut self.stack, stack);
        let outgoing = &mut self.all[std::mem::replace(&mut self.running, thread)];
        let lowest = convention.stack_pointer(&old);
        old.trim(lowest);
        outgoing.stack = Some(old).filter(|old| old.pc() != Pc::NONE);
        outgoing.stack_bytes = if outgoing.stack.is_some() { Addr::TOP.0 - lowest.0 } else { 0 };
        self.waiting_stack_bytes += u64::from(outgoing.stack_bytes);
        if self.waiting_stack_bytes > ALL_STACKS {
            let megabytes = ALL_STACKS >> 20;
            return Err(Halt::Limit(format!("the stacks of all threads together hold more than {megabytes} MB")));
        }
        Ok(())
    }

    #[inline]
    pub fn stack_pointer(&self) -> Addr {
        self.convention().stack_pointer(&self.stack)
    }

    #[inline]
    pub fn stack_limit(&self) -> Addr {
        self.stack_limit
    }

    /// Limits the running thread's stack, given the bytes that `-Xss` or the thread itself has asked for.
    pub fn set_stack_size(&mut self, asked: u64) {
        let bytes = asked.saturating_mul(STACK_SCALE).clamp(SMALLEST_STACK, LARGEST_STACK) as u32;
        let reserve = if self.all[self.running].overflowed.is_some() { OVERFLOW_RESERVE } else { 0 };
        self.stack_limit = Addr(Addr::TOP.0 - bytes - reserve);
    }

    #[inline]
    pub fn has_room_for(&self, bytes: u32) -> bool {
        self.stack_pointer().0 - bytes >= self.stack_limit.0
    }

    /// Throws `StackOverflowError` unless the stack has room for `bytes` more.
    pub fn check_stack(&mut self, bytes: u32) -> Attempt<()> {
        if self.has_room_for(bytes) {
            return Ok(());
        }
        let work = &mut self.all[self.running];
        if work.overflowed.replace(work.upcalls.len()).is_some() {
            return Err(Interrupt::halt(Halt::Limit("the stack overflowed while reporting an overflow".into())));
        }
        self.stack_limit.0 -= OVERFLOW_RESERVE;
        Err(Interrupt::throw_plain("java/lang/StackOverflowError"))
    }

    pub fn suspend(&mut self, operation: Suspended) {
        self.all[self.running].upcalls.push(operation);
    }

    /// Whether the running thread is in Java that the VM has called to load a class or to link a call site.
    pub fn is_linking(&self) -> bool {
        let links =
            |it: &Suspended| matches!(it.resume, Resume::Loaded { .. } | Resume::Quietly { .. } | Resume::Handle(_));
        self.all[self.running].upcalls.iter().any(links)
    }

    /// The operation that was waiting for the running thread's latest upcall.
    pub fn unsuspend(&mut self) -> Suspended {
        let work = &mut self.all[self.running];
        let operation = work.upcalls.pop().expect("each entry frame has its upcall");
        let has_made_the_error =
            |before: &mut usize| work.upcalls.len() <= *before && operation.resume == Resume::Throw;
        if work.overflowed.take_if(has_made_the_error).is_some() {
            self.stack_limit.0 += OVERFLOW_RESERVE;
        }
        operation
    }

    fn work(&mut self, thread: ThreadId) -> &mut Work {
        if thread.index() >= self.all.len() {
            self.all.resize_with(thread.index() + 1, Work::default);
        }
        &mut self.all[thread]
    }

    fn stack_of(&self, thread: ThreadId) -> Option<&Stack> {
        if thread == self.running { Some(&self.stack) } else { self.all.get(thread)?.stack.as_ref() }
    }

    fn stack_of_mut(&mut self, thread: ThreadId) -> Option<&mut Stack> {
        if thread == self.running { Some(&mut self.stack) } else { self.all[thread].stack.as_mut() }
    }
}
