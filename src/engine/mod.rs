//! What runs a program: the interpreter, compiled code, and every passage between the two.
//!
//! The engine is one loop (`run`) over one question: what happens next on this thread? The answer is a small value, and
//! everything else that the thread is in the middle of is on its virtual stack. So nothing is ever left on the host's
//! stack, and a run can be stopped, copied, or handed to another thread between any two turns of that loop.
//!
//! ```text
//!                        hot call (tiers), hot loop (osr)
//!     interpreter  ------------------------------------------>  stepper <--> emitted wasm
//!                  <------------------------------------------
//!                     failed guard, broken assumption (deopt)
//! ```

mod cache;
mod calls;
mod code;
mod deopt;
pub mod emitted;
mod interpreter;
mod invalidation;
mod lines;
mod methods;
mod native;
mod osr;
mod picture;
mod record;
mod roots;
mod run;
pub mod stepper;
mod stepping;
mod story;
mod threads;
mod tiers;
mod unwind;
mod variables;
mod walk;

pub use code::{CodeId, Installed};
pub use lines::{OwnLine, source_path};
pub use native::{Native, NativeCall, NativeFn, NativeTable};
pub use run::Pause;
pub use stepping::Position;
pub use threads::Turn;
pub use tiers::Adviser;
pub use walk::JavaFrame;

use crate::frames::{Addr, Arch, Convention, Stack};
use crate::heap::Value;
use crate::host::Host;
use crate::options::Options;
use crate::runtime::{Runtime, ThreadId};
use index_vec::IndexVec;
use serde::{Deserialize, Serialize};

/// The stacks and the code of one VM.
#[derive(Clone, Serialize, Deserialize)]
pub struct Engine {
    arch: Arch,
    pub options: Options,
    /// The running thread, and its stack.
    pub thread: ThreadId,
    stack: Stack,
    /// No frame may reach below this,
    stack_limit: Addr,
    /// nor, if the dispatch loop pushes it, below this: that loop cannot grow the stack.
    quick_limit: Addr,
    threads: IndexVec<ThreadId, threads::Work>,
    /// Steps left until the next poll must be taken. Running code counts it down.
    fuel: i32,
    /// What the stacks of the threads that are not running hold.
    waiting_stack_bytes: u64,
    schedule: threads::Schedule,
    /// The arguments of the call that is being made.
    arguments: Vec<Value>,
    methods: methods::Methods,
    decodings: interpreter::Decodings,
    /// Instructions linked to a class that the running thread is still initialising.
    provisional: Vec<interpreter::Provisional>,
    #[serde(skip)]
    pub code: cache::CodeCache,
    #[serde(skip)]
    code_pages: Vec<CodeId>,
    #[serde(skip)]
    tiers: tiers::Tiers,
    watch: invalidation::Watch,
    #[serde(skip)]
    pub emitted: emitted::Emitted,
    collector: roots::Collector,
    #[serde(skip)]
    stories: story::Allowance,
    /// The methods that have had a frame rebuilt. Only their dead locals can hold a zero that the program never stored.
    #[serde(skip)]
    rebuilt: rustc_hash::FxHashSet<crate::runtime::MethodId>,
    #[serde(skip)]
    osr: osr::Progress,
    /// Whether code stops before each bytecode or operation.
    single_step: bool,
    #[serde(skip)]
    stepping: stepping::Stepping,
    /// Each change of thread, if someone has asked for them by setting this.
    #[serde(skip)]
    pub turns: Option<Vec<Turn>>,
    #[serde(skip)]
    pause: Option<Pause>,
}

/// Everything that running code can reach, borrowed for one slice of a run.
pub struct Machine<'a> {
    pub engine: &'a mut Engine,
    pub runtime: &'a mut Runtime,
    pub host: &'a mut dyn Host,
    pub natives: &'a NativeTable,
    pub adviser: Option<&'a mut dyn Adviser>,
}

impl Engine {
    /// An engine that only interprets, as for booting. See [`Machine::configure`].
    pub fn new(arch: Arch) -> Engine {
        Engine {
            arch,
            options: Options::default(),
            thread: ThreadId::from_raw(0),
            stack: arch.convention().new_stack(),
            stack_limit: Addr::TOP,
            quick_limit: Addr::TOP,
            threads: index_vec::index_vec![threads::Work::default()],
            fuel: 0,
            waiting_stack_bytes: 0,
            schedule: Default::default(),
            arguments: Vec::new(),
            methods: Default::default(),
            decodings: Default::default(),
            provisional: Vec::new(),
            code: Default::default(),
            code_pages: Vec::new(),
            tiers: Default::default(),
            watch: Default::default(),
            emitted: Default::default(),
            collector: Default::default(),
            stories: Default::default(),
            rebuilt: Default::default(),
            osr: Default::default(),
            single_step: false,
            stepping: Default::default(),
            turns: None,
            pause: None,
        }
    }

    #[inline]
    fn convention(&self) -> &'static dyn Convention {
        self.arch.convention()
    }
}
