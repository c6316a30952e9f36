//! The pinned JDK, kept running for all tests: its javac, with results cached under `target/`, and HotSpot as an oracle.

use super::{Java, Scratch, repository};
use siphon::vm::{Files, Program};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

/// It ends by itself when this process does, and its input is closed.
static SERVER: Mutex<LazyLock<Child>> = Mutex::new(LazyLock::new(|| {
    let mut java = Command::new("java");
    // `./x` sets this variable, and puts the pinned tools on the path. Plain `cargo test` has to ask it for them.
    if std::env::var_os("SIPHON_PACKS").is_none() {
        java = Command::new(repository("x"));
        java.args(["exec", "java"]);
    }
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]).arg(repository("tests/suite/support/JavacServer.java"));
    java.current_dir(repository("")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("java starts")
}));

/// The class files that `javac -g` makes of one source file.
pub fn compile(name: &str, text: &str) -> Files {
    let mut hasher = DefaultHasher::new();
    (name, text).hash(&mut hasher);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("javac/{:016x}", hasher.finish()));
    let (source, classes, done) = (folder.join(name), folder.join("classes"), folder.join("done"));
    // Two tests may want the same file at once.
    static CACHE: Mutex<()> = Mutex::new(());
    let _turn = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    if !done.exists() {
        compile_into(&source, text, &classes);
        fs::write(done, "").unwrap();
    }
    let mut files = Files::new();
    gather(&classes, "", &mut files);
    files
}

/// A program's class files, which are kept on disk only for as long as this is.
pub struct OnDisk {
    scratch: Scratch,
}

impl OnDisk {
    /// The classes of `Main.java`.
    pub fn compile(text: &str) -> OnDisk {
        let compiled = OnDisk { scratch: Scratch::new() };
        compile_into(&compiled.scratch.0.join("Main.java"), text, &compiled.folder());
        compiled
    }

    pub fn folder(&self) -> PathBuf {
        self.scratch.0.join("classes")
    }

    pub fn java(&self) -> Java {
        let mut files = Files::new();
        gather(&self.folder(), "", &mut files);
        Java::from(Program { main_class: "Main".into(), files, arguments: Vec::new() })
    }

    /// What the program prints on HotSpot, followed by what it throws, if it does.
    pub fn hotspots_output(&self) -> String {
        ask(&format!("run\t{}\tMain", self.folder().display()))
    }
}

fn compile_into(source: &Path, text: &str, classes: &Path) {
    fs::create_dir_all(classes).unwrap();
    fs::write(source, text).unwrap();
    let errors = ask(&format!("compile\t{}\t{}", source.display(), classes.display()));
    assert!(errors.is_empty(), "{} does not compile:\n{errors}", source.display());
}

fn ask(request: &str) -> String {
    let mut server = SERVER.lock().unwrap_or_else(PoisonError::into_inner);
    let server = LazyLock::force_mut(&mut server);
    writeln!(server.stdin.as_mut().unwrap(), "{request}").unwrap();
    let mut reply = Vec::new();
    BufReader::new(server.stdout.as_mut().unwrap()).read_until(0, &mut reply).unwrap();
    assert_eq!(reply.pop(), Some(0), "the JDK has stopped");
    String::from_utf8(reply).unwrap()
}

fn gather(folder: &Path, prefix: &str, files: &mut Files) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            gather(&entry.path(), &format!("{name}/"), files);
        } else {
            files.insert(name, fs::read(entry.path()).unwrap().into());
        }
    }
}
