//! OpenJDK's javac, on a VM of its own that is kept warm.

use super::core::{Core, call, fetch, initialize};
use super::source_map::Origins;
use super::{Failure, Files, Jdk, Settings, Status};
use crate::heap::Ref;
use crate::host::{Host, MemoryHost, Sandbox};
use crate::library::APP_FOLDER;
use crate::options::Options;
use crate::runtime::{Attempt, Halt, Runtime, Upcall};
use serde::Serialize;

const DRIVER: &str = "com/sun/tools/javac/api/Driver";
/// What one compilation may cost. A thousand lines take about a hundredth of this.
const MAX_STEPS: u64 = 20_000_000_000;
/// A method of javac's is compiled only if it grows hot within so many compilations. That bounds javac's memory.
const COMPILATIONS_TO_GROW_HOT: u64 = 32;

/// The code that takes the place of javac's where a package does exist, but outside the subset.
pub(super) const MISSING_MODULE: &str = "siphon.err.missing.module";

/// The pack with the classes of the modules outside the subset, less their code.
const SIGNATURES: &str = "signatures";

/// A source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// What diagnostics call the file. It need not match the classes inside: `Main (1).java` is fine.
    pub name: String,
    pub text: String,
}

/// One of javac's errors, warnings or notes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Diagnostic {
    pub severity: Severity,
    pub file: Option<String>,
    /// Counted from 1; 0 if it has no position.
    pub line: u32,
    pub column: u32,
    /// The text that it concerns, in UTF-16 units from the start of the file.
    pub start: u32,
    pub end: u32,
    /// Javac's key, such as `compiler.err.cant.resolve.location`.
    pub code: String,
    pub message: String,
    /// All of it as javac prints it, with the source line and the caret.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// What javac made of some sources.
#[derive(Clone, Debug, Default)]
pub struct Compiled {
    /// Empty if there are errors.
    pub classes: Files,
    pub diagnostics: Vec<Diagnostic>,
}

impl Compiled {
    pub fn succeeded(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error)
    }
}

/// Why [`Javac::run`] returned.
#[derive(Clone, Debug)]
pub enum JavacStatus {
    /// The budget is spent. Call `run` again.
    OutOfBudget,
    /// The host did not have this pack yet. Fetch it, and call `run` again.
    NeedPack(String),
    /// Javac is ready, and has been given nothing to do.
    Idle,
    Done(Compiled),
    /// Siphon stopped javac. The next compilation starts afresh.
    Halted(Failure),
}

/// The compiler. Keep one and use it again: most of the time of a first compilation goes into starting.
#[derive(Clone)]
pub struct Javac {
    jdk: Jdk,
    core: Option<Box<Core>>,
    /// Sources and their class path, which javac has yet to be given.
    waiting: Option<(Vec<Source>, Files)>,
    /// What it is to be given besides `-g`.
    pub(super) options: Vec<String>,
    /// The sources that are being compiled, if they are to be tried again should they lack a module.
    probing: Option<(Vec<Source>, Files)>,
    /// Whether `waiting` is such a second try, which sees every module of the JDK.
    is_second_try: bool,
    /// The cost at which the compilation that is under way began.
    started_at: Option<u64>,
    compilations: u64,
    /// Of the last compilation.
    pub(super) origins: Origins,
}

impl Javac {
    pub fn new(jdk: &Jdk) -> Self {
        let (jdk, origins) = (jdk.clone(), Origins::default());
        Self {
            jdk,
            core: None,
            waiting: None,
            options: Vec::new(),
            probing: None,
            is_second_try: false,
            started_at: None,
            compilations: 0,
            origins,
        }
    }

    /// Asks for what `javac -g` makes of `sources`, in place of any compilation that is under way.
    pub fn start(&mut self, sources: &[Source], class_path: &Files) {
        if self.started_at.take().is_some() {
            self.core = None;
        }
        self.options.clear();
        self.waiting = Some((sources.to_vec(), class_path.clone()));
        self.probing = self.waiting.clone().filter(|_| sources.iter().any(catches_errors));
        self.is_second_try = false;
    }

    /// Works for at most about `budget` steps. Of the host, javac uses only the packs and the wasm engine.
    pub fn run(&mut self, host: &mut dyn Host, budget: u64) -> JavacStatus {
        let failure = match self.work(&mut Sandbox { memory: &mut MemoryHost::new(), outer: host }, budget) {
            Ok(compiled) => return compiled.map_or(JavacStatus::Idle, JavacStatus::Done),
            Err(Status::OutOfBudget) => return JavacStatus::OutOfBudget,
            Err(Status::NeedPack(name)) => return JavacStatus::NeedPack(name),
            Err(other) => other.into_failure(),
        };
        *self = Self::new(&self.jdk);
        JavacStatus::Halted(failure)
    }

    fn work(&mut self, host: &mut dyn Host, budget: u64) -> Result<Option<Compiled>, Status> {
        let core = match &mut self.core {
            Some(core) => core,
            none => none.insert(start_vm(&self.jdk, host)?.into()),
        };
        if let Some((sources, class_path)) = &self.waiting {
            let mut signatures = Vec::new();
            if self.is_second_try {
                fetch(&core.runtime.library, host, SIGNATURES)?;
                signatures = core.runtime.library.files_of(SIGNATURES).unwrap_or_default();
            }
            core.runtime.library.unmount_all();
            for (path, bytes) in signatures.iter().map(|(path, bytes)| (path, bytes)).chain(class_path) {
                core.runtime.library.mount(format!("{APP_FOLDER}/{path}"), bytes.clone());
            }
            core.start(host, |runtime| call_driver(runtime, sources, &self.options))?;
            (self.waiting, self.started_at) = (None, Some(core.runtime.steps));
        }
        let Some(started_at) = self.started_at else { return Ok(None) };
        let limit = started_at + MAX_STEPS;
        if core.runtime.steps >= limit {
            return Err(Halt::Limit(format!("javac had not finished after {MAX_STEPS} steps")).into());
        }
        let outcome = core.run(host, core.runtime.steps.saturating_add(budget).min(limit))?;
        self.started_at = None;
        self.compilations += 1;
        if self.compilations.is_multiple_of(COMPILATIONS_TO_GROW_HOT) {
            core.runner(host, None).cool_down();
        }
        match outcome {
            Ok(result) => {
                let compiled;
                (compiled, self.origins) = read_result(&core.runtime, result.reference());
                if compiled.diagnostics.iter().any(|it| it.code == MISSING_MODULE) && self.probing.is_some() {
                    (self.waiting, self.is_second_try) = (self.probing.take(), true);
                    return Err(Status::OutOfBudget);
                }
                Ok(Some(compiled))
            }
            Err(thrown)
                if core.runtime.classes.class_name(core.runtime.heap.class_of(thrown))
                    == "java.lang.OutOfMemoryError" =>
            {
                Err(Halt::Limit("the sources are too large for javac's heap".into()).into())
            }
            Err(thrown) => Err(core.unexpected("javac failed", thrown)),
        }
    }
}

/// Whether a source may be ready for a `NoClassDefFoundError`. Any other that names a missing module is better told so
/// at once, with the line, than when it gets there.
fn catches_errors(source: &Source) -> bool {
    let clauses =
        source.text.split("catch").skip(1).filter_map(|rest| rest.trim_start().strip_prefix('(')?.split(')').next());
    let mut types = clauses.flat_map(|clause| clause.split(|c: char| !c.is_alphanumeric()));
    types.any(|name| matches!(name, "Throwable" | "Error" | "LinkageError" | "NoClassDefFoundError"))
}

fn start_vm(jdk: &Jdk, host: &mut dyn Host) -> Result<Core, Status> {
    let mut core = jdk.with_javac(host)?;
    let options = Options::of(&Settings { max_stack: 16 << 20, ..Settings::default() });
    core.configure(host, &options.expect("these settings are fixed, and usable"))?;
    Ok(core)
}

/// Turns a VM that has just booted into javac's.
pub(super) fn load(core: &mut Core, host: &mut dyn Host) -> Result<(), Status> {
    core.runtime.heap.set_limit(Settings::default().max_heap as u32);
    core.call(host, |runtime| initialize(runtime, DRIVER)).map(drop)
}

/// Compiles what students commonly write, so that the classes which that needs are loaded and linked.
pub(super) fn warm_up(core: &mut Core, outer: &mut dyn Host) -> Result<(), Status> {
    let host = &mut Sandbox { memory: &mut MemoryHost::new(), outer };
    for text in [include_str!("../../java/tools/training/Everyday.java"), "void main() { int i = \"\".size(); }"] {
        let sources = [Source { name: "Everyday.java".into(), text: text.into() }];
        core.call(host, |runtime| call_driver(runtime, &sources, &[]))?;
    }
    core.tidy(host)
}

fn call_driver(runtime: &mut Runtime, sources: &[Source], options: &[String]) -> Attempt<Upcall> {
    let texts: Vec<_> = sources.iter().flat_map(|source| [&source.name, &source.text]).collect();
    let arguments = [runtime.new_string_array(&texts)?.into(), runtime.new_string_array(options)?.into()];
    call(runtime, [DRIVER, "compile", "([Ljava/lang/String;[Ljava/lang/String;)[Ljava/lang/Object;"], &arguments)
}

/// Reads the five arrays that `Driver.compile` returns.
fn read_result(runtime: &Runtime, result: Ref) -> (Compiled, Origins) {
    let array = |index| runtime.heap.element_refs(runtime.heap.element_ref(result, index));
    let [paths, diagnostics, sources, calls] =
        [0, 2, 3, 4].map(|index| array(index).into_iter().map(|text| runtime.string(text)).collect::<Vec<_>>());
    let contents = array(1).into_iter().map(|bytes| runtime.heap.array_bytes(bytes).into());
    let diagnostics = diagnostics.as_chunks().0.iter().map(|fields| read_diagnostic(fields.clone(), &runtime.library));
    (
        Compiled { classes: paths.iter().cloned().zip(contents).collect(), diagnostics: diagnostics.collect() },
        Origins { sources: paths.into_iter().zip(sources).collect(), calls: calls.as_chunks().0.to_vec() },
    )
}

fn read_diagnostic(fields: [String; 10], library: &crate::library::Library) -> Diagnostic {
    let [kind, file, line, column, start, end, mut code, subject, mut message, mut text] = fields;
    let [line, column, start, end] = [line, column, start, end].map(|number| number.parse().unwrap_or(0));
    let severity = match kind.as_str() {
        "ERROR" => Severity::Error,
        "WARNING" | "MANDATORY_WARNING" => Severity::Warning,
        _ => Severity::Note,
    };
    let package = format!("{}/", subject.replace('.', "/"));
    if let Some(module) = library.missing_module(&package).filter(|_| code == "compiler.err.doesnt.exist") {
        let cause = format!("\n  {subject} is in the module {module}, which Siphon does not have");
        message += &cause;
        text += &cause;
        code = MISSING_MODULE.into();
    }
    let file = Some(file).filter(|name| !name.is_empty());
    Diagnostic { severity, file, line, column, start, end, code, message, text }
}
