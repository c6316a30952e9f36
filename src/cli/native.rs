//! The launcher of the native build.

use std::cell::RefCell;
use std::io::IsTerminal;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::grade::Batch;
use super::native_processes::NativeProcesses;
use super::run::{Progress, Running};
use super::{Action, complain, internal_error, usage};
use crate::host::NativeHost;
use crate::vm::Jdk;

thread_local! {
    /// What this thread's last panic said, and where.
    static PANIC: RefCell<String> = const { RefCell::new(String::new()) };
}

fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| PANIC.take())
}

/// Runs the command that follows the program's name, and returns its exit status.
pub fn main(arguments: &[String]) -> i32 {
    let print_backtrace = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        PANIC.set(panic.to_string());
        if std::env::var_os("RUST_BACKTRACE").is_some() {
            print_backtrace(panic);
        }
    }));
    let host = &mut NativeHost::new();
    match catch_panic(|| super::main(arguments, host, &Jdk::new(), env!("CARGO_MANIFEST_DIR"))) {
        Ok(Action::Exit(status)) => status,
        Ok(Action::Run(running)) => {
            catch_panic(|| run(*running, host)).unwrap_or_else(|cause| complain(host, &internal_error(cause)))
        }
        Ok(Action::Compare(options)) => catch_panic(|| super::compare::run(*options, host, &mut NativeProcesses))
            .unwrap_or_else(|cause| complain(host, &internal_error(cause))),
        Ok(Action::Grade(batch)) => grade(*batch, host),
        Ok(Action::Serve { .. } | Action::Check(_)) => {
            complain(host, &usage("the native build has no server; give the same words to `./x siphon`"))
        }
        Err(cause) => complain(host, &internal_error(cause)),
    }
}

fn run(mut running: Running, host: &mut NativeHost) -> i32 {
    let heard = Arc::new(AtomicUsize::new(0));
    for signal in [SIGINT, SIGTERM] {
        // Where a signal cannot be handled, it goes on ending the process at once.
        let _ = signal_hook::flag::register_usize(signal, heard.clone(), signal as usize);
    }
    host.stop_blocking_on_input();
    let mut is_exiting = false;
    loop {
        if let Progress::Exit(status) = running.advance(host) {
            return status;
        }
        match heard.swap(0, Ordering::Relaxed) as i32 {
            0 => {}
            signal if std::mem::replace(&mut is_exiting, true) => return 128 + signal,
            signal => running.vm.signal(signal),
        }
    }
}

fn grade(mut batch: Batch, host: &mut NativeHost) -> i32 {
    let (options, submissions) = (&batch.options.clone(), &batch.class.submissions.clone());
    let (next, (sender, reports)) = (&AtomicUsize::new(0), mpsc::channel());
    thread::scope(|scope| {
        let workers = batch.workers(thread::available_parallelism().map_or(1, |cores| cores.get() as u32));
        for sender in vec![sender; workers] {
            scope.spawn(move || {
                let (host, mut worker) = (&mut NativeHost::new(), None);
                let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for index in turns.take_while(|&index| index < submissions.len()) {
                    // A worker that panics is lost with the closure, and the next submission gets a new one.
                    let report = catch_panic(|| {
                        let mut own = worker.take().map_or_else(|| options.marker(host), Ok)?;
                        let report = own.mark(&submissions[index], host);
                        worker = Some(own);
                        Ok(report)
                    });
                    let report =
                        report.and_then(|report| report.map_err(|failure: crate::vm::Failure| failure.message));
                    sender.send((index, report)).expect("the batch outlives its workers");
                }
            });
        }
        for (index, report) in reports {
            batch.record(index, report);
            if std::io::stderr().is_terminal() {
                batch.show_progress(host);
            }
        }
    });
    batch.finish(host)
}
