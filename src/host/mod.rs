//! What the VM needs from the world outside.
//!
//! The core knows no host: the console, files, the real clock, the class-library packs and the engine that
//! instantiates WebAssembly all sit behind [`Host`]. A host is not part of a VM's state. It is lent to the VM for
//! each slice of a run, and where it cannot reply at once it says so, and the run returns to whoever drives it.

mod files;
#[doc(hidden)]
pub mod io;
mod memory;
mod memory_files;
#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod node;
#[doc(hidden)]
pub mod path;
pub(crate) mod raw_names;
mod sandbox;
mod windows;
#[doc(hidden)]
pub mod zlib;

use std::sync::Arc;
use std::time::Duration;

pub use files::{FileError, FileHandle, FileKind, FileResult, FileSystem, Metadata, OpenOptions};
#[doc(hidden)]
pub use io::Io;
pub use memory::{MemoryHost, Output};
pub use memory_files::MemoryFiles;
#[cfg(not(target_arch = "wasm32"))]
pub use native::NativeHost;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub use node::{NodeFs, NodeHost};
pub(crate) use sandbox::Sandbox;
#[doc(hidden)]
pub use windows::WindowsFiles;

/// One of a program's two output streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stream {
    Out,
    Err,
}

/// The result of a request for standard input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// The next piece, never empty: a typed line, or all of a file.
    Bytes(Vec<u8>),
    /// There will be no more.
    End,
    /// Nobody has typed it yet. The run returns, and asks again when it goes on.
    Pending,
}

impl Input {
    /// The most that a process's host reads at once. The pieces show in a run's cost, so every such host agrees on it.
    pub(crate) const MAX_PIECE: usize = 1 << 16;
}

/// The result of a request for a pack.
#[derive(Clone, Debug)]
pub enum Pack {
    Ready(Arc<[u8]>),
    /// It has to be fetched. The run returns, and asks again when it goes on.
    Pending,
    /// It cannot be had, for this reason.
    Unavailable(String),
}

/// The world outside a VM.
pub trait Host {
    /// Writes to the program's standard output or standard error.
    fn write(&mut self, stream: Stream, bytes: &[u8]);

    /// Told, before each write, how many events the run has recorded. A log of them can so be set among the output.
    fn mark_events(&mut self, _recorded: usize) {}

    /// The next piece of standard input. A host that may block waits for it.
    fn read_input(&mut self) -> Input;

    /// Whether standard input is a terminal, where there may be nothing to read for a long time.
    fn input_is_typed(&mut self) -> bool {
        false
    }

    /// An environment variable, for `siphon java`. A program sees none.
    #[doc(hidden)]
    fn variable(&self, _name: &str) -> Option<String> {
        None
    }

    /// The files that the program sees.
    fn files(&mut self) -> &mut dyn FileSystem;

    /// The bytes of the pack file with this name, as it is stored.
    fn pack(&mut self, name: &str) -> Pack;

    /// Real time since 1970. Only `--clock real` asks.
    fn now(&mut self) -> Duration {
        now()
    }

    /// Lets real time pass. Only `--clock real` asks, when every thread sleeps. A host that may not block returns early.
    fn sleep(&mut self, _duration: Duration) {}

    /// After a sleep of this length the run returns, as if its budget were spent, even if no thread has woken.
    #[doc(hidden)]
    fn longest_sleep(&self) -> Duration {
        Duration::MAX
    }

    /// Instantiates a WebAssembly module. It may import the VM's own `env.memory` and `env.table`, and hands over its
    /// functions by placing them in that table with an element segment.
    fn instantiate(&mut self, module: &[u8]) -> Result<(), String> {
        instantiate(module)
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn now() -> Duration {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
}

#[cfg(target_arch = "wasm32")]
fn now() -> Duration {
    use wasm_bindgen::prelude::wasm_bindgen;
    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = performance, js_name = now)]
        fn milliseconds_since_origin() -> f64;
    }
    // `Date.now` alone counts whole milliseconds, which is too coarse for `System.nanoTime`.
    thread_local!(static ORIGIN: u64 = (js_sys::Date::now() - milliseconds_since_origin()) as u64);
    Duration::from_millis(ORIGIN.with(u64::clone)) + Duration::from_secs_f64(milliseconds_since_origin() / 1000.0)
}

#[cfg(not(target_arch = "wasm32"))]
fn instantiate(_module: &[u8]) -> Result<(), String> {
    Err("the native build cannot run WebAssembly".into())
}

#[cfg(target_arch = "wasm32")]
fn instantiate(module: &[u8]) -> Result<(), String> {
    use js_sys::{Object, Reflect, Uint8Array, WebAssembly};
    let attempt = || -> Result<(), wasm_bindgen::JsValue> {
        let (env, imports) = (Object::new(), Object::new());
        Reflect::set(&env, &"memory".into(), &wasm_bindgen::memory())?;
        Reflect::set(&env, &"table".into(), &wasm_bindgen::function_table())?;
        Reflect::set(&imports, &"env".into(), &env)?;
        WebAssembly::Instance::new(&WebAssembly::Module::new(&Uint8Array::from(module))?, &imports).map(drop)
    };
    attempt().map_err(|error| js_sys::Error::from(error).to_string().into())
}
