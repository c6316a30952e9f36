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

impl<'a> Optimiser<'a> {
    /// Runs every pass, and shows `after` the graph as each one leaves it.
    pub fn run(
        graph: Graph,
        known: Knowledge<'a>,
        mut after: impl FnMut(&'static str, &Graph, &Structure) -> Result<(), Refusal>,
    ) -> Result<Self, Refusal> {
        let mut optimiser = Self { graph, structure: Structure::default(), removals: Removals::default(), known };
        let mut pass = |name, run: fn(&mut Self) -> bool| {
            let changed = run(&mut optimiser);
            after(name, &optimiser.graph, &optimiser.structure).map(|()| changed)
        };
        pass("parsing and inlining", Self::tidy)?;
        pass("branch simplification", Self::simplify_branches)?;
        pass("value numbering", Self::number_values)?;
        if pass("load elimination", Self::eliminate_loads)? {
            pass("value numbering after loads", Self::number_values)?;
        }
        let mut changed = pass("escape analysis", Self::remove_allocations)?;
        if pass("loop-invariant motion", Self::hoist_invariants)? {
            // What was hoisted is now one value where it was several, which may make more guards alike.
            pass("load elimination after motion", Self::eliminate_loads)?;
            pass("value numbering after motion", Self::number_values)?;
            changed = false;
        }
        changed |= pass("range check elimination", Self::eliminate_range_checks)?;
        if changed {
            pass("final value numbering", Self::number_values)?;
        }
        pass("dead code", Self::remove_dead_code)?;
        Ok(optimiser)
    }

    /// Runs just one pass, which has the name of its file. Returns `None` if there is no such pass.
    pub fn run_one(graph: Graph, known: Knowledge<'a>, name: &str) -> Option<Self> {
        let run = match name {
            "tidy" => Self::tidy,
            "branches" => Self::simplify_branches,
            "numbering" => Self::number_values,
            "loads" => Self::eliminate_loads,
            "escape" => Self::remove_allocations,
            "hoist" => Self::hoist_invariants,
            "ranges" => Self::eliminate_range_checks,
            "dead_code" => Self::remove_dead_code,
            _ => return None,
        };
        let mut optimiser = Self { structure: Structure::of(&graph), graph, removals: Removals::default(), known };
        run(&mut optimiser);
        Some(optimiser)
    }
}
