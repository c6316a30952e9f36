//! A folder of a test's own, in which commands run as a user would run them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};

/// A program of the pinned JDK. `./x` sets this variable and puts those on the path; plain `cargo test` has to ask it.
pub fn jdk_tool(name: &str) -> Command {
    if std::env::var_os("SIPHON_PACKS").is_some() {
        return Command::new(name);
    }
    let mut command = Command::new(super::repository("x"));
    command.args(["exec", name]);
    command
}

#[derive(Debug, PartialEq)]
pub struct Ended {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub struct Scratch(pub PathBuf);

impl Scratch {
    pub fn new() -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let name = format!("scratch-{}-{}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed));
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&folder).unwrap();
        Self(folder)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.0.join(name).parent().unwrap()).unwrap();
        fs::write(self.0.join(name), bytes).unwrap();
    }

    /// The files directly in it.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(&self.0).unwrap().map(Result::unwrap);
        entries.filter_map(|it| Some((it.file_name().into_string().unwrap(), fs::read(it.path()).ok()?))).collect()
    }

    pub fn run(&self, command: &mut Command) -> Ended {
        let output = command.current_dir(&self.0).stdin(Stdio::null()).output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Ended { status: output.status.code().unwrap_or(-1), out: text(&output.stdout), err: text(&output.stderr) }
    }

    /// The native command line, with these words after its name.
    pub fn command(&self, words: &str) -> Command {
        super::jdk();
        let mut command = Command::new(env!("CARGO_BIN_EXE_siphon"));
        command.args(words.split_whitespace()).current_dir(&self.0);
        command
    }

    pub fn siphon(&self, words: &str) -> Ended {
        self.run(&mut self.command(words))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        drop(fs::remove_dir_all(&self.0));
    }
}
