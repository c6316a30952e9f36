//! The pinned JDK's javac, kept running for all tests, with its results cached under `target/`.

use super::repository;
use siphon::vm::Files;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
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
    let mut server = SERVER.lock().unwrap_or_else(PoisonError::into_inner);
    if !done.exists() {
        fs::create_dir_all(&classes).unwrap();
        fs::write(&source, text).unwrap();
        let server = LazyLock::force_mut(&mut server);
        writeln!(server.stdin.as_mut().unwrap(), "{}\t{}", source.display(), classes.display()).unwrap();
        let mut errors = Vec::new();
        BufReader::new(server.stdout.as_mut().unwrap()).read_until(0, &mut errors).unwrap();
        assert!(errors == [0], "{name} does not compile:\n{}", String::from_utf8_lossy(&errors));
        fs::write(done, "").unwrap();
    }
    let mut files = Files::new();
    gather(&classes, "", &mut files);
    files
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
