//! The optimiser. Each pass takes a valid graph to a valid graph, and says whether it changed anything.

mod branches;
mod dead_code;
mod escape;
pub(super) mod fold;
mod hoist;
mod loads;
mod numbering;
mod ranges;
mod renames;
mod tidy;

pub use escape::Removals;

use super::Refusal;
use super::ir::{Graph, Structure};
use super::knowledge::Knowledge;

/// A graph on its way through the passes.
pub struct Optimiser<'a> {
    pub graph: Graph,
    /// Always up to date between passes.
    pub structure: Structure,
    pub removals: Removals,
    known: Knowledge<'a>,
}

/// A pass returns whether it changed anything.
type Pass<'a> = fn(&mut Optimiser<'a>) -> bool;

/// The pipeline. `pass` is given each pass's file under this folder, its title and the pass itself.
fn pipeline<'a, E>(mut pass: impl FnMut(&str, &'static str, Pass<'a>) -> Result<bool, E>) -> Result<(), E> {
    pass("tidy", "parsing and inlining", Optimiser::tidy)?;
    pass("branches", "branch simplification", Optimiser::simplify_branches)?;
    pass("numbering", "value numbering", Optimiser::number_values)?;
    if pass("loads", "load elimination", Optimiser::eliminate_loads)? {
        pass("numbering", "value numbering after loads", Optimiser::number_values)?;
    }
    let mut changed = pass("escape", "escape analysis", Optimiser::remove_allocations)?;
    if pass("hoist", "loop-invariant motion", Optimiser::hoist_invariants)? {
        // What was hoisted is now one value where it was several, which may make more guards alike.
        pass("loads", "load elimination after motion", Optimiser::eliminate_loads)?;
        pass("numbering", "value numbering after motion", Optimiser::number_values)?;
        changed = false;
    }
    changed |= pass("ranges", "range check elimination", Optimiser::eliminate_range_checks)?;
    if changed {
        pass("numbering", "final value numbering", Optimiser::number_values)?;
    }
    pass("dead_code", "dead code", Optimiser::remove_dead_code)?;
    Ok(())
}

impl<'a> Optimiser<'a> {
    /// Runs every pass, and shows `after` the graph as each one leaves it.
    pub fn run(
        graph: Graph,
        known: Knowledge<'a>,
        mut after: impl FnMut(&'static str, &Graph, &Structure) -> Result<(), Refusal>,
    ) -> Result<Self, Refusal> {
        let mut optimiser = Self { graph, structure: Structure::default(), removals: Removals::default(), known };
        pipeline(|_, title, pass| {
            let changed = pass(&mut optimiser);
            after(title, &optimiser.graph, &optimiser.structure).map(|()| changed)
        })?;
        Ok(optimiser)
    }

    /// Runs just the pass that is in the file of this name, for a test. Returns `None` if there is no such pass.
    pub fn run_one(graph: Graph, known: Knowledge<'a>, name: &str) -> Option<Self> {
        let pass = pipeline(|file, _, pass| if file == name { Err(pass) } else { Ok(true) }).err()?;
        let mut optimiser = Self { structure: Structure::of(&graph), graph, removals: Removals::default(), known };
        pass(&mut optimiser);
        Some(optimiser)
    }
}
