//! A run that has all its input at the start, and can touch nothing outside itself.

use super::{Failure, FailureKind, Files, Pause, Status, Vm};
use crate::host::{FileSystem, Host, MemoryHost, Sandbox};

/// A VM whose files and streams are in memory.
#[derive(Clone)]
pub struct Sandboxed {
    pub vm: Vm,
    pub memory: MemoryHost,
}

impl Sandboxed {
    /// `data` is put in the working directory, and `input` is all of standard input.
    pub fn new(vm: Vm, data: &Files, input: &[u8]) -> Result<Self, Failure> {
        let mut memory = MemoryHost::new();
        for (name, bytes) in data {
            let refused = |error| Failure { kind: FailureKind::Usage, message: format!("{name}: {error}") };
            memory.files.write(name, bytes).map_err(refused)?;
        }
        memory.push_input(input);
        memory.close_input();
        Ok(Self { vm, memory })
    }

    /// Runs for at most about `budget` steps. The end of the run is its exit status, or why Siphon stopped it.
    /// Of `outer`, only the packs and the wasm engine are used.
    pub fn run(&mut self, outer: &mut dyn Host, budget: u64) -> Result<Result<i32, Failure>, Pause> {
        match self.vm.run(&mut Sandbox { memory: &mut self.memory, outer }, budget) {
            Status::OutOfBudget | Status::NeedInput => Err(Pause::OutOfBudget),
            Status::NeedPack(name) => Err(Pause::NeedPack(name)),
            Status::Exited(status) => Ok(Ok(status)),
            Status::Halted(failure) => Ok(Err(failure)),
        }
    }
}
