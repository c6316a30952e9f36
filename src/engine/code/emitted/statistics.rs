//! What `-XX:+PrintWasmStatistics` prints: how much ran as WebAssembly, and what made it stop.

use crate::runtime::{MethodId, Runtime};
use rustc_hash::FxHashMap;
use std::fmt::Write;

#[derive(Default)]
pub struct Statistics {
    pub steps: u64,
    pub modules: u32,
    pub bytes: usize,
    pub compiled_functions: u32,
    pub interpreted_functions: u32,
    /// How often the host's stack was emptied, and the frames went on from their records.
    pub restarts: u64,
    /// For each cause, and the method that it concerns: how often frames were built on the virtual stack, and how many.
    unwinds: FxHashMap<(&'static str, MethodId), [u64; 2]>,
}

impl Statistics {
    pub fn count_unwind(&mut self, cause: &'static str, method: MethodId, frames: usize) {
        let counts = self.unwinds.entry((cause, method)).or_default();
        *counts = [counts[0] + 1, counts[1] + frames as u64];
    }

    pub fn report(&self, runtime: &Runtime) -> String {
        const METHODS_SHOWN: usize = 3;
        let Statistics { modules, compiled_functions, interpreted_functions, restarts, .. } = self;
        let (share, kilobytes) = (100 * self.steps / runtime.steps.max(1), self.bytes >> 10);
        let mut text = format!(
            "WebAssembly ran {share}% of {} steps, in {modules} modules of {kilobytes} KB in all.\n\
             It has {compiled_functions} functions of compiled code, and {interpreted_functions} of interpreted methods.\n\
             It filled the host's stack {restarts} times.\n\n   unwinds     frames  cause\n",
            runtime.steps
        );
        let mut causes: FxHashMap<&str, Vec<([u64; 2], String)>> = FxHashMap::default();
        for (&(cause, method), &counts) in &self.unwinds {
            causes.entry(cause).or_default().push((counts, runtime.classes.method_name(method)));
        }
        let total =
            |methods: &[([u64; 2], String)]| [0, 1].map(|index| methods.iter().map(|(counts, _)| counts[index]).sum());
        let mut causes: Vec<([u64; 2], _, _)> =
            causes.into_iter().map(|(cause, methods)| (total(&methods), cause, methods)).collect();
        causes.sort_unstable();
        for ([unwinds, frames], cause, mut methods) in causes.into_iter().rev() {
            _ = writeln!(text, "{unwinds:>10} {frames:>10}  {cause}");
            methods.sort_unstable();
            for ([unwinds, frames], method) in methods.into_iter().rev().take(METHODS_SHOWN) {
                _ = writeln!(text, "{unwinds:>10} {frames:>10}      {method}");
            }
        }
        text
    }
}
