//! How the native build starts the user's `java`.

use std::io::{ErrorKind, Write};
use std::process::{Command, Stdio};

use super::own_java::Processes;

pub(super) struct NativeProcesses;

fn cause(error: std::io::Error) -> String {
    if error.kind() == ErrorKind::NotFound { "it was not found".into() } else { error.to_string() }
}

impl Processes for NativeProcesses {
    fn ask(&mut self, program: &str, arguments: &[String]) -> Result<String, String> {
        let output = Command::new(program).args(arguments).stdin(Stdio::null()).output().map_err(cause)?;
        Ok(String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into())
    }

    fn run(&mut self, program: &str, arguments: &[String], input: &[u8]) -> Result<i32, String> {
        let mut child = Command::new(program).args(arguments).stdin(Stdio::piped()).spawn().map_err(cause)?;
        if let Some(mut pipe) = child.stdin.take() {
            // A program need not read all its input.
            let _ = pipe.write_all(input);
        }
        // A process that a signal has ended has no status.
        Ok(child.wait().map_err(cause)?.code().unwrap_or(128))
    }

    fn path_separator(&self) -> &'static str {
        if cfg!(windows) { ";" } else { ":" }
    }

    fn temporary_folder(&mut self) -> Result<String, String> {
        let moment = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let folder = std::env::temp_dir().join(format!("siphon-{}-{moment}", std::process::id()));
        std::fs::create_dir(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
        Ok(folder.to_string_lossy().into())
    }
}
