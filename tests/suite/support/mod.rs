//! Compiles a test's Java with the pinned JDK, and runs it on Siphon.

pub mod assembler;
mod console;
mod host_javac;
mod library_class;
mod scratch;

pub use console::Console;
pub use host_javac::OnDisk;
pub use library_class::host_with_library_class;
pub use scratch::{Ended, Scratch, jdk_tool};

use siphon::events::EventBody;
use siphon::host::{MemoryHost, NativeHost, Stream};
use siphon::vm::{Arch, Failure, Jdk, Program, Settings, Status, Vm};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub const ARCHES: [Arch; 2] = [Arch::Ppc64, Arch::Sparc];

/// Stops a test whose program has run away.
const MAX_STEPS: u64 = 4_000_000_000;

/// A path from the root of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The source of a program under `tests/programs`. Its `lessons/` holds only outputs, and the sources are the lessons' own.
pub fn source_of(path: &str) -> String {
    let file = match path.strip_prefix("lessons/") {
        Some(name) => {
            let lessons = std::fs::read_dir(repository("lessons")).unwrap();
            let mut places = lessons.map(|lesson| lesson.unwrap().path().join(name));
            places.find(|file| file.exists()).unwrap_or_else(|| panic!("no lesson has {name}"))
        }
        None => repository("tests/programs").join(path),
    };
    std::fs::read_to_string(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}

/// The class library that all tests share. `./x` makes its packs if they are missing.
pub fn jdk() -> &'static Jdk {
    static JDK: LazyLock<Jdk> = LazyLock::new(|| {
        NativeHost::make_missing_packs();
        Jdk::new()
    });
    &JDK
}

/// A program, with its settings and its input.
#[derive(Clone)]
pub struct Java {
    pub program: Program,
    pub settings: Settings,
    input: String,
}

impl Java {
    /// A file under `tests/programs`, whose main class has the file's name. `NAME.in` is its input.
    pub fn file(path: &str) -> Java {
        let (text, path) = (source_of(path), repository("tests/programs").join(path));
        let input = std::fs::read_to_string(path.with_extension("in")).unwrap_or_default();
        Java::named(&path.file_stem().unwrap().to_string_lossy(), &text).input(&input)
    }

    /// The text of `Main.java`. It may be as short as `void main() { ... }`.
    pub fn source(text: &str) -> Java {
        Java::named("Main", text)
    }

    pub fn named(main_class: &str, text: &str) -> Java {
        let files = host_javac::compile(&format!("{main_class}.java"), text);
        Java::from(Program { main_class: main_class.into(), files, arguments: Vec::new() })
    }

    pub fn arch(self, arch: Arch) -> Java {
        self.with(|settings| settings.arch = arch)
    }

    /// Flags as `java` spells them, separated by spaces.
    pub fn flags(self, flags: &str) -> Java {
        self.with(|settings| flags.split_whitespace().for_each(|flag| settings.apply_flag(flag).unwrap()))
    }

    pub fn with(mut self, change: impl FnOnce(&mut Settings)) -> Java {
        change(&mut self.settings);
        self
    }

    pub fn input(self, input: &str) -> Java {
        Java { input: input.into(), ..self }
    }

    /// A VM that has not run yet, and its host.
    pub fn start(&self) -> (Vm, MemoryHost) {
        let mut host = MemoryHost::new();
        host.push_input(self.input.clone());
        host.close_input();
        (Vm::new(jdk(), self.settings.clone(), self.program.clone()).unwrap(), host)
    }

    pub fn run(&self) -> Run {
        let (vm, host) = self.start();
        Run::finish(vm, host)
    }
}

impl From<Program> for Java {
    fn from(program: Program) -> Java {
        let settings = Settings { max_steps: Some(MAX_STEPS), ..Settings::default() };
        Java { program, settings, input: String::new() }
    }
}

/// A run that has ended.
pub struct Run {
    pub out: String,
    pub err: String,
    pub status: Status,
    pub vm: Vm,
}

impl Run {
    pub fn finish(mut vm: Vm, mut host: MemoryHost) -> Run {
        let mut status = Status::OutOfBudget;
        while status == Status::OutOfBudget {
            status = vm.run(&mut host, u64::MAX);
        }
        Run { out: host.text(Stream::Out), err: host.text(Stream::Err), status, vm }
    }

    /// Asserts that the program ended well, and printed exactly this.
    #[track_caller]
    pub fn prints(self, expected: &str) -> Run {
        self.ends(0, expected)
    }

    /// Asserts that the program ended as the `.out` and `.exit` files beside its source say.
    #[track_caller]
    pub fn matches(self, path: &str) -> Run {
        let read = |kind| std::fs::read_to_string(repository("tests/programs").join(path).with_extension(kind));
        self.ends(read("exit").map_or(0, |text| text.trim().parse().unwrap()), &read("out").unwrap())
    }

    #[track_caller]
    fn ends(self, status: i32, expected: &str) -> Run {
        let arch = self.vm.settings().arch;
        assert_eq!(self.status, Status::Exited(status), "on {arch}, after printing\n{}{}", self.out, self.err);
        let difference = self.out.lines().zip(expected.lines()).find(|(printed, expected)| printed != expected);
        assert!(self.out == expected, "on {arch}, the output differs at {difference:?}:\n{}{}", self.out, self.err);
        self
    }

    /// Why Siphon stopped the program, which it must have done.
    #[track_caller]
    pub fn failure(&self) -> &Failure {
        match &self.status {
            Status::Halted(failure) => failure,
            status => panic!("the run ended with {status:?}, after printing\n{}{}", self.out, self.err),
        }
    }

    /// Whether a method of the program was compiled. A test of compiled code proves nothing without that.
    pub fn has_compiled_its_own(&self) -> bool {
        self.events().any(|event| matches!(event, EventBody::Compile(it) if !it.jdk))
    }

    pub fn events(&self) -> impl Iterator<Item = &EventBody> {
        self.vm.events().iter().map(|event| &event.body)
    }
}
