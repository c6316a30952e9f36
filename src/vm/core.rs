//! A runtime and its engine, driven from outside: the part that a program's VM and javac's have in common.

use super::{Failure, FailureKind, Status};
use crate::engine::{self, Adviser, Engine, Runner};
use crate::heap::{Ref, Value};
use crate::host::{Host, Pack};
use crate::library::Library;
use crate::natives;
use crate::runtime::{Attempt, Halt, Interrupt, Resume, Runtime, ThreadId, Upcall};
use serde::{Deserialize, Serialize};

pub const LAUNCHER: &str = "sun/launcher/Launcher";
/// The first thread, on which all calls from outside are made.
pub const MAIN_THREAD: ThreadId = ThreadId::from_raw_unchecked(0);

/// The result of a call from outside, or what it threw.
pub type Outcome = Result<Value, Ref>;

/// All the state of a VM.
#[derive(Clone, Serialize, Deserialize)]
pub struct Core {
    pub runtime: Runtime,
    pub engine: Engine,
}

impl Core {
    pub fn runner<'a>(&'a mut self, host: &'a mut dyn Host, adviser: Option<&'a mut dyn Adviser>) -> Runner<'a> {
        Runner { engine: &mut self.engine, runtime: &mut self.runtime, host, natives: natives::table(), adviser }
    }

    /// Starts the call that `prepare` describes on the main thread, which must have no frames.
    pub fn start(
        &mut self,
        host: &mut dyn Host,
        prepare: impl Fn(&mut Runtime) -> Attempt<Upcall>,
    ) -> Result<(), Status> {
        let call = self.with_packs(host, |core, _| prepare(&mut core.runtime))?;
        self.engine.start(MAIN_THREAD, call);
        Ok(())
    }

    /// Lets `drive` run the engine, and gets the packs that it asks for, until the call from outside has ended.
    pub fn drive(
        &mut self,
        host: &mut dyn Host,
        mut adviser: Option<&mut dyn Adviser>,
        mut drive: impl FnMut(&mut Runner) -> engine::Pause,
    ) -> Result<Outcome, Status> {
        loop {
            self.await_packs(host)?;
            match drive(&mut self.runner(host, adviser.as_deref_mut().map(|adviser| adviser as _))) {
                engine::Pause::Finished(outcome) => return Ok(outcome),
                engine::Pause::NeedPack(name) => self.runtime.library.open(name),
                engine::Pause::AdviserWaits(file) => return Err(Status::NeedPack(file)),
                engine::Pause::NeedInput => return Err(Status::NeedInput),
                engine::Pause::Halt(halt) => return Err(halt.into()),
                engine::Pause::OutOfBudget | engine::Pause::Stepped | engine::Pause::Breakpoint => {
                    return Err(Status::OutOfBudget);
                }
            }
        }
    }

    /// Runs until the call from outside has ended, or the cost has reached `until`.
    pub fn run(&mut self, host: &mut dyn Host, until: u64) -> Result<Outcome, Status> {
        self.drive(host, None, |runner| runner.run(until.saturating_sub(runner.runtime.steps).max(1)))
    }

    /// Makes a call that is not expected to throw, and runs it to its end.
    pub fn call(
        &mut self,
        host: &mut dyn Host,
        prepare: impl Fn(&mut Runtime) -> Attempt<Upcall>,
    ) -> Result<Value, Status> {
        self.start(host, prepare)?;
        loop {
            match self.run(host, u64::MAX) {
                Err(Status::OutOfBudget) => {}
                outcome => return outcome?.map_err(|exception| self.unexpected("the VM could not start", exception)),
            }
        }
    }

    /// Does something that runs no Java, but may need packs.
    pub fn with_packs<T>(
        &mut self,
        host: &mut dyn Host,
        mut attempt: impl FnMut(&mut Core, &mut dyn Host) -> Attempt<T>,
    ) -> Result<T, Status> {
        loop {
            self.await_packs(host)?;
            match attempt(self, host) {
                Err(Interrupt::NeedPack(name)) => self.runtime.library.open(name),
                outcome => return outcome.map_err(cannot_start),
            }
        }
    }

    fn await_packs(&self, host: &mut dyn Host) -> Result<(), Status> {
        let library = &self.runtime.library;
        library.awaited().map_or(Ok(()), |name| fetch(library, host, &name))
    }

    /// The failure for an exception that only a fault in Siphon or in the library can have caused.
    pub fn unexpected(&self, what: &str, exception: Ref) -> Status {
        Halt::Broken(format!("{what}: {}", natives::describe_throwable(&self.runtime, exception))).into()
    }
}

/// A call from outside to a method of the class library.
pub fn call(runtime: &mut Runtime, [class, name, descriptor]: [&str; 3], arguments: &[Value]) -> Attempt<Upcall> {
    let method = runtime.library_method(class, name, descriptor)?;
    Ok(Upcall { method, arguments: arguments.to_vec(), keep: Vec::new(), resume: Resume::Return })
}

/// A call that initialises a class of the class library.
pub fn initialize(runtime: &mut Runtime, class: &str) -> Attempt<Upcall> {
    let class = runtime.boot_class(class)?;
    let mirror = runtime.mirror(class);
    call(runtime, [LAUNCHER, "initialize", "(Ljava/lang/Class;)V"], &[mirror.into()])
}

/// Gets a pack from the host, unless the library has it.
pub fn fetch(library: &Library, host: &mut dyn Host, name: &str) -> Result<(), Status> {
    if library.pack(name).is_ok() {
        return Ok(());
    }
    let file = format!("{name}.pack");
    let cause = match host.pack(&file) {
        Pack::Ready(bytes) => return library.add_pack(name, bytes).map_err(|bad| Halt::Broken(bad.to_string()).into()),
        Pack::Pending => return Err(Status::NeedPack(file)),
        Pack::Unavailable(cause) => cause,
    };
    Err(Halt::Broken(format!("a part of the class library cannot be read: {cause}")).into())
}

/// What it means to be interrupted while no Java is running.
pub fn cannot_start(interrupt: Interrupt) -> Status {
    Status::from(match interrupt {
        Interrupt::Halt(halt) => *halt,
        Interrupt::HeapFull => Halt::Limit("the heap is too small to start in".into()),
        other => Halt::Broken(format!("the VM could not start: {other:?}")),
    })
}

impl From<Halt> for Status {
    fn from(halt: Halt) -> Status {
        let (kind, message) = match halt {
            Halt::Exit(status) => return Status::Exited(status),
            Halt::Unsupported(message) => (FailureKind::OutsideSubset, message),
            Halt::Broken(message) => (FailureKind::Internal, message),
            Halt::Limit(message) => (FailureKind::Limit, message),
        };
        Status::Halted(Failure { kind, message })
    }
}
