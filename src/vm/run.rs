//! One run of a program: from a copy of the booted VM, through the launcher, to the end of `main`'s threads.

use super::core::{Core, LAUNCHER, MAIN_THREAD, Outcome, call, initialize};
use super::policy::JavaPolicy;
use super::{Bug, Clock, Jdk, Program, Settings, SettingsError, Status, class_path};
use crate::engine::{self, Adviser, Runner};
use crate::events::{EventBody, EventLog, WarningEvent};
use crate::heap::Ref;
use crate::host::{Host, MemoryHost, Sandbox};
use crate::options::Options;
use crate::runtime::{
    Attempt, ClassKind, Halt, Interrupt, PragmaMatching, Resume, Runtime, SHARED_EXCEPTIONS, ThreadStep, Upcall,
};
use std::sync::{Arc, LazyLock};

/// What the name of the working directory takes of the heap, whatever its length.
const DIRECTORY_BYTES: u32 = 4096;
const MODULE_GRANTS: &str = "sun/launcher/ModuleGrants";

/// One run of a program. A clone is a checkpoint.
#[derive(Clone)]
pub struct Vm {
    pub(super) jdk: Jdk,
    settings: Arc<Settings>,
    options: Arc<Options>,
    program: Arc<Program>,
    /// `None` until the VM has booted.
    pub(super) core: Option<Box<Core>>,
    pub(super) policy: Option<Box<JavaPolicy>>,
    /// How many classes had been loaded when the program took its first step.
    first_class: usize,
    end: Option<Status>,
}

impl Vm {
    /// Prepares a run. The work starts with [`Vm::run`].
    pub fn new(jdk: &Jdk, settings: Settings, program: Program) -> Result<Self, SettingsError> {
        Ok(Self {
            jdk: jdk.clone(),
            options: Options::of(&settings)?.into(),
            settings: settings.into(),
            program: program.into(),
            core: None,
            policy: None,
            first_class: 0,
            end: None,
        })
    }

    /// Runs for at most about `budget` steps. How a run is cut into budgets makes no difference to it.
    pub fn run(&mut self, host: &mut dyn Host, budget: u64) -> Status {
        let until = self.cost().saturating_add(budget);
        self.drive(host, |runner| runner.run(until.saturating_sub(runner.runtime.steps).max(1)))
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    /// The names of the classes that were there before the program's first step, and so have no event.
    pub(crate) fn classes_of_the_boot(&self) -> Vec<String> {
        let Some(classes) = self.core.as_ref().map(|core| &core.runtime.classes) else { return Vec::new() };
        let from_files =
            classes.ids().take(self.first_class).filter(|&id| matches!(classes[id].kind, ClassKind::Instance));
        from_files.map(|id| classes.class_name(id)).collect()
    }

    pub(crate) fn program(&self) -> &Program {
        &self.program
    }

    /// Whether the program has reached its end, and was not stopped before that.
    pub(crate) fn has_exited(&self) -> bool {
        matches!(self.end, Some(Status::Exited(_)))
    }

    pub(super) fn has_ended(&self) -> bool {
        self.end.is_some()
    }

    pub fn events(&self) -> &EventLog {
        static NONE_YET: LazyLock<EventLog> = LazyLock::new(EventLog::default);
        self.core.as_ref().map_or(&NONE_YET, |core| &core.runtime.events)
    }

    /// The steps that the program has taken so far. Booting costs nothing.
    pub fn cost(&self) -> u64 {
        self.core.as_ref().map_or(0, |core| core.runtime.steps)
    }

    /// Has the program run its shutdown hooks and exit, as `java` does at the signal with this number.
    pub(crate) fn signal(&mut self, number: i32) {
        let status = 128 + number;
        match &mut self.core {
            Some(core) => core.runtime.ask_to_exit(status),
            None => self.end = Some(Status::Exited(status)),
        }
    }

    /// Gives up the room that the heap has reserved, for a copy that is only kept. Running takes it again.
    pub(crate) fn park(&mut self) {
        if let Some(core) = &mut self.core {
            core.runtime.heap.park();
        }
        if let Some(policy) = &mut self.policy {
            policy.vm.park();
        }
    }

    /// Boots, if that is still to do. Returns `None` once the program can take its first step.
    pub(crate) fn prepare(&mut self, host: &mut dyn Host) -> Option<Status> {
        if self.core.is_none() && self.end.is_none() {
            match self.launch(host) {
                Ok(core) => (self.first_class, self.core) = (core.runtime.classes.len(), Some(core.into())),
                Err(status) => return Some(self.note(status)),
            }
        }
        self.end.clone().filter(|_| self.core.is_none())
    }

    /// Lets `drive` run the engine, again after each pack that it needs and after the launcher has found `main`.
    pub(super) fn drive(&mut self, host: &mut dyn Host, mut drive: impl FnMut(&mut Runner) -> engine::Pause) -> Status {
        if let Some(status) = self.prepare(host).or_else(|| self.end.clone()) {
            return status;
        }
        let core = self.core.as_mut().expect("the VM has just been prepared");
        core.runtime.heap.unpark();
        let status = loop {
            let adviser = self.policy.as_deref_mut().map(|policy| policy as &mut dyn Adviser);
            let started = core
                .drive(host, adviser, &mut drive)
                .and_then(|found| core.start(host, |runtime| call_main(runtime, found, &self.program.arguments)));
            if let Err(status) = started {
                break status;
            }
        };
        self.note(status)
    }

    fn note(&mut self, status: Status) -> Status {
        if matches!(status, Status::Exited(_) | Status::Halted(_)) {
            self.end = Some(status.clone());
        }
        status
    }

    /// A booted VM that has been given the settings and the program, and is about to look for `main`.
    fn launch(&self, host: &mut dyn Host) -> Result<Core, Status> {
        let settings = &*self.settings;
        let mut core = self.jdk.booted(settings.arch, host)?;
        core.runtime.heap.set_limit(settings.max_heap as u32);
        let directory = host.files().working_directory();
        if let Some(entries) = class_path::mount(&mut core.runtime.library, &self.program.files) {
            let directory = (!settings.properties.contains_key("user.dir")).then_some(&*directory);
            let elsewhere = &mut Sandbox { memory: &mut MemoryHost::new(), outer: host };
            core.call(elsewhere, |runtime| call_set_class_path(runtime, &entries, directory))?;
        }
        core.call(host, |runtime| call_configure(runtime, settings, &directory))?;
        core.prepare_for(host, &self.options)?;

        core.configure(host, &self.options)?;
        let runtime = &mut core.runtime;
        runtime.events = EventLog::with_limit(settings.max_events);
        runtime.io.output_limit = settings.max_output;
        if settings.bugs.contains(&Bug::PragmaLoader) {
            runtime.classes.set_pragma_matching(PragmaMatching::ByNameAndLoader);
        }
        runtime.heap.set_stress(settings.scavenge_a_lot);
        size_young_generation(runtime, &self.options);
        runtime.clock.begin_run(host, settings.clock == Clock::Real);
        *runtime.heap.statistics() = Default::default();
        runtime.settings = self.settings.clone();
        core.start(host, |runtime| {
            let name = runtime.new_string(&self.program.main_class)?;
            call(runtime, [LAUNCHER, "findMain", "(Ljava/lang/String;)[Ljava/lang/Object;"], &[name.into()])
        })?;
        Ok(core)
    }
}

impl Core {
    /// Does in the class library what the options need done before the run, where it costs nothing.
    fn prepare_for(&mut self, host: &mut dyn Host, options: &Options) -> Result<(), Status> {
        if options.fast_throw {
            for class in SHARED_EXCEPTIONS {
                self.call(host, |runtime| initialize(runtime, class))?;
            }
            self.with_packs(host, |core, _| core.runtime.make_shared_exceptions())?;
        }
        if !options.module_grants.is_empty() {
            let grants = options.module_grants.iter().flat_map(|it| [&it.option, &it.module, &it.package, &it.target]);
            let grants: Vec<_> = grants.collect();
            self.call(host, |runtime| initialize(runtime, MODULE_GRANTS))?;
            self.call(host, |runtime| {
                let grants = runtime.new_string_array(&grants)?;
                call(runtime, [MODULE_GRANTS, "apply", "([Ljava/lang/String;)V"], &[grants.into()])
            })?;
        }
        self.runtime.assertions = options.assertions.clone();
        Ok(())
    }

    /// Gives the engine and the compiler their options, and starts counting steps from zero.
    pub(super) fn configure(&mut self, host: &mut dyn Host, options: &Options) -> Result<(), Status> {
        self.runtime.restart_steps();
        self.runtime.profiles.reset(&mut self.runtime.heap, &self.runtime.classes);
        self.with_packs(host, |core, host| core.runner(host, None).configure(options.clone()))
    }
}

fn size_young_generation(runtime: &mut Runtime, options: &Options) {
    /// Less than it takes to make one `Proxy` class, whatever the program has loaded before.
    const SURE_TO_FILL: u32 = 16 << 10;
    if let Some(size) = options.young_size {
        runtime.heap.fix_nursery_size(size);
    } else if options.osr_annotation_bug {
        runtime.heap.fix_nursery_size(SURE_TO_FILL);
        let message = format!(
            "the young generation is set to -Xmn{}k, small enough to fill up while collection is disabled. \
             With -Xmn64m that is rare",
            SURE_TO_FILL >> 10
        );
        runtime.record(|_| EventBody::Warning(WarningEvent { subject: Bug::OsrAnnotationGc.to_string(), message }));
    }
}

/// Where a run happens must not move its collections, so each copy of the directory's name is padded to a fixed size.
fn padded<T>(runtime: &mut Runtime, copy: impl FnOnce(&mut Runtime) -> Attempt<T>) -> Attempt<T> {
    let used = runtime.heap.used();
    let copy = copy(runtime)?;
    let padding =
        runtime.new_byte_array(&vec![0; DIRECTORY_BYTES.saturating_sub(runtime.heap.used() - used) as usize])?;
    runtime.heap.allocate_root(padding)?;
    Ok(copy)
}

fn call_set_class_path(runtime: &mut Runtime, entries: &[String], directory: Option<&str>) -> Attempt<Upcall> {
    let directory = padded(runtime, |runtime| {
        let name = directory.map_or(Ok(Ref::NULL), |name| runtime.new_byte_array(name.as_bytes()))?;
        // It lives as long as its padding, whether or not it is used.
        Ok(runtime.heap.allocate_root(name).map(|_| name)?)
    })?;
    let arguments = [runtime.new_string_array(entries)?.into(), directory.into()];
    call(runtime, ["jdk/internal/loader/ClassPath", "set", "([Ljava/lang/String;[B)V"], &arguments)
}

fn call_configure(runtime: &mut Runtime, settings: &Settings, directory: &str) -> Attempt<Upcall> {
    let mut properties =
        padded(runtime, |runtime| Ok(vec![runtime.intern("user.dir")?, runtime.new_string(directory)?]))?;
    for (name, value) in &settings.properties {
        properties.extend([runtime.new_string(name)?, runtime.new_string(value)?]);
    }
    let properties = runtime.new_ref_array(runtime.known.string, &properties)?;
    call(runtime, [LAUNCHER, "configure", "([Ljava/lang/String;)V"], &[properties.into()])
}

/// The call of `main`, given what `Launcher.findMain` returned. If that threw, it is as if `main` had.
fn call_main(runtime: &mut Runtime, found: Outcome, arguments: &[String]) -> Attempt<Upcall> {
    let resume = Resume::Thread(ThreadStep::Main);
    let broken = || Interrupt::halt(Halt::Broken("the launcher found no main method".into()));
    let Ok(array) = found else {
        return match runtime.resume(MAIN_THREAD, resume, Vec::new(), found) {
            Err(Interrupt::Call(report)) => Ok(*report),
            _ => Err(broken()),
        };
    };
    let [class, descriptor, receiver] = [0, 1, 2].map(|index| runtime.heap.element_ref(array.reference(), index));
    let descriptor = runtime.string(descriptor);
    let method =
        runtime.classes.declared_method(runtime.class_of_mirror(class), "main", &descriptor).ok_or_else(broken)?;
    let strings = if descriptor == "()V" { None } else { Some(runtime.new_string_array(arguments)?) };
    let arguments = receiver.non_null().into_iter().chain(strings).map(Into::into).collect();
    Ok(Upcall { method, arguments, keep: Vec::new(), resume })
}
