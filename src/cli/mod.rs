//! The `siphon` command, written once for the native build and for Node.
//!
//! What the two do differently, namely working in parallel, starting a process, and listening for signals or on a port,
//! comes back as an [`Action`].

mod arguments;
mod compare;
mod course;
mod export;
mod grade;
mod java;
mod keep_classes;
pub(crate) mod log_text;
mod logs;
#[cfg(not(target_arch = "wasm32"))]
pub mod native;
#[cfg(not(target_arch = "wasm32"))]
mod native_processes;
#[cfg(target_arch = "wasm32")]
mod node;
#[cfg(target_arch = "wasm32")]
mod node_processes;
mod own_java;
mod run;

use crate::host::{FileError, Host, Stream};
use crate::vm::{Failure, FailureKind, Jdk};
use arguments::Command;
use grade::Batch;

/// What is left for the launcher to do.
#[cfg_attr(not(target_arch = "wasm32"), expect(dead_code, reason = "the native build has no server"))]
enum Action {
    Exit(i32),
    Run(Box<run::Running>),
    Serve {
        port: u16,
        course: Option<Box<course::Edition>>,
    },
    /// The rest of `siphon check` needs a browser.
    Check(Box<course::Checking>),
    Grade(Box<Batch>),
    Compare(Box<arguments::Compare>),
}

/// Runs a command. `package` is the folder that holds `package.json` and `pkg/`.
fn main(arguments: &[String], host: &mut dyn Host, jdk: &Jdk, package: &str) -> Action {
    let done = |()| Action::Exit(0);
    let mut command = arguments::parse(arguments);
    if let Ok(command) = &mut command {
        command.respell_paths(host.files());
    }
    let action = match command {
        Ok(Command::Run(options)) => run::start(options, host, jdk),
        Ok(Command::Java { words }) => java::start(words, host, jdk),
        Ok(Command::Compare(options)) => Ok(Action::Compare(options.into())),
        Ok(Command::Grade(options)) => Batch::new(options, host).map(|batch| Action::Grade(batch.into())),
        Ok(Command::Handout { export, student }) => export::handout(export, student, host).map(done),
        Ok(Command::Gradescope(options)) => export::gradescope(options, host, package).map(done),
        Ok(Command::New(options)) => course::new(options, host, package).map(done),
        Ok(Command::Check(options)) => course::Checking::new(options, host, jdk, package).map(|checking| {
            if checking.browser.is_some() {
                Action::Check(checking.into())
            } else {
                Action::Exit(checking.finish(host))
            }
        }),
        Ok(Command::Site { folder, course }) => export::site(&folder, course.as_deref(), host, jdk, package).map(done),
        Ok(Command::Snapshots { folder }) => export::snapshots(&folder, host).map(done),
        Ok(Command::Serve { port, course }) => {
            let course = course.map(|folder| course::Edition::new(&folder, host, jdk, package).map(Box::new));
            course.transpose().map(|course| Action::Serve { port, course })
        }
        Err(error) => {
            host.write(if error.use_stderr() { Stream::Err } else { Stream::Out }, error.to_string().as_bytes());
            Ok(Action::Exit(error.exit_code()))
        }
    };
    action.unwrap_or_else(|failure| Action::Exit(complain(host, &failure)))
}

/// For tests: runs `siphon run` or `siphon java` to its end on any host, and returns its exit status.
pub fn run_on(host: &mut dyn Host, jdk: &Jdk, arguments: &[String]) -> i32 {
    match main(arguments, host, jdk, "") {
        Action::Exit(status) => status,
        Action::Run(mut running) => loop {
            if let run::Progress::Exit(status) = running.advance(host) {
                break status;
            }
        },
        Action::Serve { .. } | Action::Check(_) | Action::Grade(_) | Action::Compare(_) => {
            complain(host, &usage("this command needs a process of its own"))
        }
    }
}

fn warn(host: &mut dyn Host, text: &str) {
    host.write(Stream::Err, format!("siphon: warning: {text}\n").as_bytes());
}

/// Prints a failure, and returns its exit status.
fn complain(host: &mut dyn Host, failure: &Failure) -> i32 {
    host.write(Stream::Err, format!("siphon: {failure}\n").as_bytes());
    failure.kind.exit_status()
}

fn usage(message: impl Into<String>) -> Failure {
    Failure { kind: FailureKind::Usage, message: message.into() }
}

fn unwritable(path: &str) -> impl Fn(FileError) -> Failure {
    move |error| usage(format!("{path} cannot be written: {error}"))
}

/// What is said of a panic.
fn internal_error(cause: impl std::fmt::Display) -> Failure {
    let message = format!(
        "internal error: {cause}\nThis is a fault in Siphon {}, not in your program. \
         Please report it, with the program and the command.",
        env!("CARGO_PKG_VERSION")
    );
    Failure { kind: FailureKind::Internal, message }
}
