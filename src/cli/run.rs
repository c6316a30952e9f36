//! `siphon run`: like `javac -g` followed by `java -cp`, with nothing written beside the source.

use clap::ValueEnum;

use super::arguments::{Run, pointer_to};
use super::logs::{Interleaved, Printer, Records};
use super::{Action, complain, usage, warn};
use crate::choice::Choice;
use crate::host::{FileKind, FileSystem, Host, Stream};
use crate::options::Options;
use crate::vm::project::{archive::Allowance, gather::read_file};
use crate::vm::{
    Build, BuildError, DeoptRule, Failure, Javac, Jdk, Policy, Project, SLICE, Settings, Source, Status, Vm,
};

/// A program that has been compiled. The launcher runs it a slice at a time, and listens for signals in between.
pub struct Running {
    pub vm: Vm,
    printer: Printer,
    records: Records,
    policy: String,
}

pub enum Progress {
    Busy,
    /// There is no input to read yet.
    Waiting,
    Exit(i32),
}

pub(super) fn start(mut options: Run, host: &mut dyn Host, jdk: &Jdk) -> Result<Action, Failure> {
    let settings = settings(&options, host)?;
    let policy = policy_source(&options, host.files())?;
    let project = project(&mut options, host.files()).map_err(|failure| {
        let is_javas = is_javas_command_line(&options.inputs, host.files());
        if is_javas { usage(format!("{failure}\n{}", pointer_to(&options.as_java))) } else { failure }
    })?;
    launch(Build::new(project, options.main.take(), policy), options, settings, host, jdk)
}

/// Whether the inputs seem to be an argument file, or a program and then its arguments.
fn is_javas_command_line(inputs: &[String], files: &mut dyn FileSystem) -> bool {
    let mut is_input = |name: &String| {
        Project::is_input_name(name) || files.metadata(name, true).is_ok_and(|it| it.kind == FileKind::Directory)
    };
    inputs.iter().any(|name| name.starts_with('@')) || (inputs.len() > 1 && !inputs.iter().all(&mut is_input))
}

/// Compiles what there is to compile, and gets the program ready to run.
pub(super) fn launch(
    build: Build,
    options: Run,
    settings: Settings,
    host: &mut dyn Host,
    jdk: &Jdk,
) -> Result<Action, Failure> {
    let records = Records::new(&options, &settings, host.files())?;
    let built = build.for_settings(&settings).finish(&mut Javac::new(jdk), host);
    host.write(Stream::Err, built.javac_text().as_bytes());
    let mut launch = match built.outcome {
        Ok(launch) => launch,
        Err(BuildError::Compile) => return Ok(Action::Exit(1)),
        Err(BuildError::Failed(failure)) => return Err(failure),
    };
    launch.program.arguments = options.arguments;
    if let Some(folder) = &options.keep_classes {
        super::keep_classes::write_classes(folder, &launch.program, host.files())?;
    }

    let mut vm = launch.vm(jdk, settings)?;
    let printer = Printer::new(&vm);
    if options.profile.is_some() {
        vm.start_profiling(host);
    }
    Ok(Action::Run(Running { printer, vm, records, policy: options.policy }.into()))
}

impl Running {
    pub fn advance(&mut self, host: &mut dyn Host) -> Progress {
        let status = self.vm.run(&mut Interleaved { host, printer: &mut self.printer }, SLICE);
        self.printer.flush(host, &self.vm);
        let outcome = match status {
            Status::OutOfBudget => return Progress::Busy,
            Status::NeedInput => return Progress::Waiting,
            Status::NeedPack(name) => Err(Failure::missing_pack(&name)),
            Status::Exited(status) => Ok(status),
            Status::Halted(failure) => Err(failure),
        };
        Progress::Exit(self.finish(host, outcome).unwrap_or_else(|failure| complain(host, &failure)))
    }

    fn finish(&self, host: &mut dyn Host, outcome: Result<i32, Failure>) -> Result<i32, Failure> {
        self.records.write(&self.vm, host.files())?;
        if let Some(notice) = self.vm.notice() {
            warn(host, &notice);
        }
        if let Some(statistics) = self.vm.wasm_statistics() {
            host.write(Stream::Err, statistics.as_bytes());
        }
        let Some(error) = self.vm.policy_error() else { return outcome };
        host.write(Stream::Err, format!("siphon: {}: {error}\n", self.policy).as_bytes());
        outcome.map(|status| if status == 0 { 1 } else { status })
    }
}

/// Also prints what there is to say about the flags.
pub(super) fn settings(options: &Run, host: &mut dyn Host) -> Result<Settings, Failure> {
    let defaults = Settings::default();
    let mut settings = Settings {
        arch: options.arch,
        backend: options.backend,
        clock: options.clock,
        policy: Policy::from_str(&options.policy, true).unwrap_or(defaults.policy),
        bugs: options.bug.clone(),
        deopt_rule: options.deopt_rule.unwrap_or(defaults.deopt_rule),
        max_steps: options.max_steps,
        max_events: options.max_events,
        ..defaults
    };
    // Even the default rule is refused elsewhere, since whoever names one expects it to matter.
    if options.deopt_rule.is_some() {
        settings.require_arch(DeoptRule::ARCH, "--deopt-rule")?;
    }
    settings.apply_flags(&options.java_flags, host.files())?;
    if let Some(seed) = options.schedule {
        settings.apply_flag(&format!("-XX:ScheduleSeed={seed}"))?;
    }
    let checked = Options::of(&settings)?;
    checked.notices.iter().for_each(|notice| warn(host, notice));
    checked.final_flags(&settings).into_iter().for_each(|line| host.write(Stream::Out, (line + "\n").as_bytes()));
    Ok(settings)
}

pub(super) fn policy_source(options: &Run, files: &mut dyn FileSystem) -> Result<Option<Source>, Failure> {
    let name = &options.policy;
    if Policy::from_str(name, true).is_ok() {
        return Ok(None);
    }
    if !name.to_lowercase().contains(".java") {
        let built_in = Policy::NAMES.replace('|', ", ");
        return Err(usage(format!("--policy {name}: a policy is {built_in}, or a .java file")));
    }
    Ok(Some(Source::decode(name, &read_file(files, name, &mut Allowance::default())?, options.encoding.as_deref())?))
}

fn project(options: &mut Run, files: &mut dyn FileSystem) -> Result<Project, Failure> {
    // `java -cp classes Main` names its class with no option.
    if let ([name], Some(_), None) = (&options.inputs[..], &options.class_path, &options.main)
        && !Project::is_input_name(name)
        && files.metadata(name, true).is_err()
    {
        options.main = options.inputs.pop();
    }
    let mut project = Project::new(options.encoding.as_deref())?;
    project.read(files, &options.inputs)?;
    if let Some(class_path) = options.class_path.as_deref().or(options.inputs.is_empty().then_some(".")) {
        project.read_class_path(files, class_path)?;
    }
    Ok(project)
}
