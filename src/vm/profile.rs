//! Profiling a run, and the collapsed stacks that flame-graph viewers read.

use super::Vm;
use super::core::Core;
pub use crate::engine::{Profile, ProfiledLine, ProfiledMethod, ProfiledStack, Share, Spender};
use crate::host::Host;
use rustc_hash::FxHashMap;
use std::io::{self, Write};

impl Vm {
    /// Counts where the steps and bytes go, from the program's first step. The run is slower, and otherwise the same.
    #[doc(hidden)]
    pub fn start_profiling(&mut self, host: &mut dyn Host) {
        self.prepare(host);
        if let Some(Core { runtime, engine }) = self.core.as_deref_mut() {
            engine.start_profiling(runtime);
        }
    }

    /// The profile so far, which is empty unless one has been started.
    #[doc(hidden)]
    pub fn profile(&self) -> Profile {
        self.core.as_ref().and_then(|core| core.engine.profile(&core.runtime)).unwrap_or_default()
    }
}

/// Writes a line for each stack that has steps of its own: `Main::main;Main::sum 1234`.
pub fn write_collapsed(profile: &Profile, out: &mut dyn Write) -> io::Result<()> {
    // A class file may put a line break into a name.
    let names: Vec<String> = profile.methods.iter().map(|it| it.method.replace(char::is_control, "?")).collect();
    // Overloads are spelt alike, so each stack counts as the first that is spelt as it is.
    let (mut spellings, mut firsts) = (FxHashMap::default(), Vec::<usize>::new());
    for (index, stack) in profile.stacks.iter().enumerate() {
        let caller = stack.caller.map(|caller| firsts[caller as usize]);
        firsts.push(*spellings.entry((caller, &names[stack.method as usize])).or_insert(index));
    }
    let mut steps = vec![0; firsts.len()];
    profile.shares.iter().for_each(|share| steps[firsts[share.stack as usize]] += share.steps);
    for (stack, steps) in profile.stacks.iter().zip(steps).filter(|&(_, steps)| steps > 0) {
        let outwards = std::iter::successors(Some(stack), |it| it.caller.map(|it| &profile.stacks[it as usize]));
        let mut path: Vec<&str> = outwards.map(|stack| &*names[stack.method as usize]).collect();
        path.reverse();
        writeln!(out, "{} {steps}", path.join(";"))?;
    }
    out.flush()
}
