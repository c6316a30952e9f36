//! What `-XX:+PrintWasmStatistics` prints: how much ran as WebAssembly, and what made it stop.

use crate::runtime::{MethodId, Runtime};
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// How often frames were built on the virtual stack, and how many.
type Counts = [u64; 2];

#[derive(Default)]
pub struct Statistics {
    pub steps: u64,
    pub modules: u32,
    pub bytes: usize,
    pub compiled_functions: u32,
    pub interpreted_functions: u32,
    /// How often the host's stack was emptied, and the frames went on from their records.
    pub restarts: u64,
    /// For each cause, and the method that it concerns.
    unwinds: FxHashMap<(&'static str, MethodId), Counts>,
}

impl Statistics {
    pub fn count_unwind(&mut self, cause: &'static str, method: MethodId, frames: usize) {
        let counts = self.unwinds.entry((cause, method)).or_default();
        *counts = sum(*counts, [1, frames as u64]);
    }

    pub fn report(&self, runtime: &Runtime) -> String {
        const METHODS_SHOWN: usize = 3;
        let Statistics { modules, compiled_functions, interpreted_functions, restarts, .. } = self;
        let (share, kilobytes) = (100 * self.steps / runtime.steps.max(1), self.bytes >> 10);
        let mut text = format!(
            "WebAssembly ran {share}% of {} steps, in {modules} modules of {kilobytes} KB in all.\n\
             It has {compiled_functions} functions of compiled code, and {interpreted_functions} of interpreted methods.\n\
             It filled the host's stack {restarts} times, and went on with an empty one.\n\
             At each unwind it built its frames on the virtual stack, and left the next steps to slower code.\n\n   unwinds     frames  cause\n",
            runtime.steps
        );
        // Overloads share a name, and so a row.
        let mut causes: FxHashMap<&str, FxHashMap<String, Counts>> = FxHashMap::default();
        for (&(cause, method), &counts) in &self.unwinds {
            let row = causes.entry(cause).or_default().entry(runtime.classes.method_name(method)).or_default();
            *row = sum(*row, counts);
        }
        let totals = causes.iter().map(|(&cause, methods)| (methods.values().copied().fold([0, 0], sum), cause));
        for ([unwinds, frames], cause) in largest_first(totals.collect()) {
            _ = writeln!(text, "{unwinds:>10} {frames:>10}  {cause}");
            let methods = causes[cause].iter().map(|(method, &counts)| (counts, method.as_str()));
            for ([unwinds, frames], method) in largest_first(methods.collect()).take(METHODS_SHOWN) {
                _ = writeln!(text, "{unwinds:>10} {frames:>10}      {method}");
            }
        }
        text
    }
}

fn sum(one: Counts, other: Counts) -> Counts {
    [one[0] + other[0], one[1] + other[1]]
}

fn largest_first(mut rows: Vec<(Counts, &str)>) -> impl Iterator<Item = (Counts, &str)> {
    rows.sort_unstable();
    rows.into_iter().rev()
}
