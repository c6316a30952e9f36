//! What runs a program: the interpreter, compiled code, and every passage between the two.
//!
//! The engine is one loop over one question: what happens next on this thread? That is a small value, and everything
//! else that the thread is in the middle of is on its virtual stack. So nothing is ever left on the host's stack, and a
//! run can be stopped, copied, or handed to another thread between any two turns of that loop.
//!
//! Here and in each folder, the modules are listed from the bottom up, and each uses only those before it.

/// The forms that a method's code takes.
mod code;

/// Stacks, and the meter that counts steps.
mod threads;

/// Running the youngest frame.
mod executing;

/// Changing tier: compiling, OSR and deoptimisation.
mod tiers;

/// Pictures, events and breakpoints.
mod observing;

/// The loop.
mod run;

pub use code::JavaFrame;
pub use code::record::ENTRY as DECODING_OFFSET;
pub use executing::{Native, NativeCall, NativeFn, NativeTable, Watch};
pub use observing::lines::{LoopTurn, OwnLine, source_path};
pub use observing::{MappedWord, MethodFrame, Recipe, StackRoot, Stacks, show_field};
pub use observing::{Profile, ProfiledLine, ProfiledMethod, ProfiledStack, RunPosition, Share, Spender, Turn};
pub use observing::{SwitchExample, SwitchTally};
pub use threads::{Pause, ReferenceMaps};
pub use tiers::{Adviser, Found, Standing};

use crate::classfile::PriceList;
use crate::events::StackPicture;
use crate::frames::Arch;
use crate::host::Host;
use crate::options::Options;
use crate::runtime::{Attempt, MethodId, Runtime, ThreadId, Upcall};
use code::Code;
use code::compiled::CodeCache;
use code::emitted::Emitted;
use executing::{Collector, Machine, Outlines};
use observing::{Debugger, Observers, Profiler};
use run::Slice;
use serde::{Deserialize, Serialize};
use threads::{Meter, Next, Threads};
use tiers::{Compiler, TierPolicy};

/// The stacks and the code of one VM.
#[derive(Clone, Serialize, Deserialize)]
pub struct Engine {
    options: Options,
    code: Code,
    threads: Threads,
    meter: Meter,
    outlines: Outlines,
    collector: Collector,
    #[serde(skip)]
    policy: TierPolicy,
    #[serde(skip)]
    observers: Observers,
}

/// An engine, with all else that it takes to run.
pub struct Runner<'a> {
    pub engine: &'a mut Engine,
    pub runtime: &'a mut Runtime,
    pub host: &'a mut dyn Host,
    pub natives: &'a NativeTable,
    pub adviser: Option<&'a mut dyn Adviser>,
}

impl Runner<'_> {
    /// Runs for at most about `budget` steps. Where the budget ends makes no difference to the run.
    pub fn run(&mut self, budget: u64) -> Pause {
        let pace = self.engine.observers.debugger.begin_slice();
        let (machine, policy, observers) = self.engine.lend(self.runtime, self.host, self.natives);
        // Whoever steps through a run will want to read its code.
        let keeps_listings = pace == executing::Pace::SingleStep && observers.profiler.is_none();
        let adviser = self.adviser.as_deref_mut().map(|it| it as _);
        Slice { machine, policy, compiler: Compiler { adviser, keeps_listings }, observers, pace, pause: None }
            .run(budget)
    }

    /// Runs up to the next bytecode, or the next operation of compiled code.
    pub fn step(&mut self) -> Pause {
        self.engine.debugger().stop_everywhere(true);
        let pause = self.run(u64::MAX);
        self.engine.debugger().stop_everywhere(false);
        pause
    }

    /// Applies the options of a run to a booted VM, whose cost and counters start from zero.
    pub fn configure(&mut self, options: Options) -> Attempt<()> {
        // Loading its class in the middle of an OSR would allocate.
        tiers::osr::yieldpoint_method(self.runtime)?;
        if options.version_1_prices {
            self.runtime.prices = PriceList::Version1;
            self.engine.code.interpreted.reprice(self.runtime)?;
        }
        if let Some(seed) = options.schedule() {
            self.runtime.threads.seed_schedule(seed);
            self.forget_decodings();
        }
        (self.engine.meter, self.engine.options) = (Meter::starting(&options), options);
        let (mut machine, policy, _) = self.engine.lend(self.runtime, self.host, self.natives);
        policy.arm_all(&mut machine);
        Ok(())
    }

    /// What the boot has decoded has no polls before its accesses. The few methods in which the library's own threads
    /// are waiting have to stay so.
    fn forget_decodings(&mut self) {
        let Engine { code, threads, .. } = self.engine;
        let waiting: Vec<_> = threads.ids().flat_map(|thread| threads.java_frames(code, thread)).collect();
        for method in code.interpreted.methods() {
            if self.runtime.classes.code(method).is_some() && !waiting.iter().any(|frame| frame.method == method) {
                code.interpreted.forget(self.runtime, method);
            }
        }
    }

    /// Has every method earn its compilation, or its function, afresh.
    pub fn cool_down(&mut self) {
        self.engine.code.emitted.cool_down();
        let (mut machine, policy, _) = self.engine.lend(self.runtime, self.host, self.natives);
        policy.cool_down(&mut machine);
    }
}

impl Engine {
    /// An engine that only interprets, as for booting. See [`Runner::configure`].
    pub fn new(arch: Arch) -> Engine {
        Engine {
            options: Options::default(),
            code: Code::default(),
            threads: Threads::new(arch),
            meter: Meter::default(),
            outlines: Outlines::default(),
            collector: Collector::default(),
            policy: TierPolicy::default(),
            observers: Observers::default(),
        }
    }

    /// The parts that execute get no way to reach those that change tier or observe.
    fn lend<'a>(
        &'a mut self,
        runtime: &'a mut Runtime,
        host: &'a mut dyn Host,
        natives: &'a NativeTable,
    ) -> (Machine<'a>, &'a mut TierPolicy, &'a mut Observers) {
        let Engine { options, code, threads, meter, outlines, collector, policy, observers } = self;
        (Machine { runtime, host, natives, options, code, threads, meter, outlines, collector }, policy, observers)
    }

    /// Gives a thread that has no frames a call to make. Nothing may be collected before the thread next runs.
    pub fn start(&mut self, thread: ThreadId, call: Upcall) {
        self.threads.set_next(thread, Next::Upcall(Box::new(call)));
    }
}

/// Looking into the heap of a copy.
impl Engine {
    /// Has the run halt at a collection, and keep the recipes of a deoptimisation that is the last event before it.
    pub fn watch(&mut self, watch: Option<Watch>) {
        self.collector.watch = watch;
        if watch.is_some() {
            self.observers.recorder.materialised.clear();
        }
    }

    pub fn halted_by(&self) -> Option<Watch> {
        self.collector.halted_by
    }

    /// The threads whose stacks were looked at, if the run has been halted just after a collection.
    pub fn collected_threads(&self) -> Option<&[ThreadId]> {
        self.collector.scanned.as_deref()
    }

    pub fn materialised(&self) -> &[Recipe] {
        &self.observers.recorder.materialised
    }

    pub fn stacks<'a>(&'a self, runtime: &'a Runtime) -> Stacks<'a> {
        Stacks { runtime, code: &self.code, threads: &self.threads }
    }
}

/// Looking at a run that has paused.
impl Engine {
    pub fn running_thread(&self) -> ThreadId {
        self.threads.running()
    }

    pub fn code_cache(&self) -> &CodeCache {
        &self.code.compiled
    }

    pub fn standing(&self, runtime: &Runtime, method: MethodId) -> Standing {
        self.policy.standing(runtime, &self.options, method, self.code.interpreted.has(method))
    }

    /// The compilation that calls of a method enter, and the address at which its code starts.
    pub fn compiled_entry(&self, runtime: &Runtime, method: MethodId) -> Option<(u32, u32)> {
        let code = self.code.compiled.get(code::record::code(&runtime.heap, runtime.classes.method(method).record)?)?;
        Some((code.compilation.id, code.pc(code::compiled::Position(0)).0))
    }

    pub fn emitted(&self) -> &Emitted {
        &self.code.emitted
    }

    pub fn debugger(&mut self) -> &mut Debugger {
        &mut self.observers.debugger
    }

    /// A thread's activations, the innermost first.
    pub fn java_frames(&self, thread: ThreadId) -> impl Iterator<Item = JavaFrame> {
        self.threads.java_frames(&self.code, thread)
    }

    pub fn innermost(&self) -> Option<JavaFrame> {
        observing::innermost(&self.code, &self.threads)
    }

    pub fn position(&self, runtime: &Runtime) -> Option<RunPosition> {
        observing::position(runtime, &self.code, &self.threads)
    }

    pub fn own_line(&mut self, runtime: &Runtime) -> Option<(OwnLine, LoopTurn)> {
        self.observers.debugger.own_line(runtime, &self.code, &self.threads)
    }

    pub fn compilation_without(&self, runtime: &Runtime, path: &str, line: u32) -> Option<u32> {
        observing::lines::compilation_without(&self.code.compiled, runtime, path, line)
    }

    pub fn picture(&self, runtime: &Runtime, thread: ThreadId, most_frames: usize) -> Option<StackPicture> {
        self.observers.recorder.picture(runtime, &self.code, &self.threads, thread, most_frames)
    }

    pub fn method_frame(&self, runtime: &Runtime, method: MethodId) -> Option<MethodFrame> {
        self.observers.recorder.method_frame(runtime, &self.code, &self.threads, method)
    }

    /// Has the next OSRs and deoptimisations drawn, however many there have been.
    pub fn renew_pictures(&mut self) {
        self.observers.recorder.renew_allowance();
    }

    pub fn start_profiling(&mut self, runtime: &Runtime) {
        self.observers.debugger.visit_everything();
        self.observers.profiler.get_or_insert_with(|| Profiler::starting(runtime, &self.meter).into());
    }

    pub fn profile(&self, runtime: &Runtime) -> Option<Profile> {
        self.observers.profiler.as_ref().map(|profiler| Profile::of(profiler, runtime, &self.meter))
    }

    pub fn record_turns(&mut self, runtime: &Runtime) {
        self.observers.turns.start(runtime, self.threads.running());
    }

    pub fn switches(&self) -> &observing::SwitchLog {
        &self.observers.turns.switches
    }

    pub fn turns(&self) -> &[Turn] {
        self.observers.turns.all()
    }
}
