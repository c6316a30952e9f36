//! The optimiser. Each pass takes a valid graph to a valid graph, and says whether it changed anything.

mod access_polls;
mod branches;
mod coarsening;
mod copying;
mod dead_code;
mod emitter;
mod empty_loops;
mod escape;
pub(super) mod fold;
mod full_unrolling;
mod hoist;
mod loads;
mod loops;
mod merges;
mod nested_locks;
pub(super) mod notes;
mod numbering;
mod obstacles;
mod peeling;
mod ranges;
mod removals;
mod renames;
mod strength;
mod substitution;
mod tidy;
mod unrolling;
mod unswitching;

pub use escape::why_exposed;
pub use removals::Removals;

use super::Refusal;
use super::ir::{Graph, Structure};
use super::knowledge::Knowledge;
use notes::Notes;

/// A graph on its way through the passes.
pub struct Optimiser<'a> {
    pub graph: Graph,
    /// Always up to date between passes.
    pub structure: Structure,
    pub removals: Removals,
    pub notes: Notes,
    known: Knowledge<'a>,
}

/// A pass returns whether it changed anything.
type Pass<'a> = fn(&mut Optimiser<'a>) -> bool;

/// Whether a pass is shown and verified even if it changes nothing. Most code gives the others nothing to do.
#[derive(Clone, Copy, PartialEq)]
enum Shown {
    Always,
    IfChanged,
}

/// Each round can take one more branch out of a loop, and so doubles it. C2 stops here too.
const MOST_UNSWITCHINGS: usize = 3;

/// The pipeline. `pass` is given each pass's file under this folder, its title and the pass itself.
fn pipeline<'a, E>(mut pass: impl FnMut(&str, &'static str, Shown, Pass<'a>) -> Result<bool, E>) -> Result<(), E> {
    use Shown::{Always, IfChanged};
    pass("tidy", "parsing and inlining", Always, Optimiser::tidy)?;
    pass("branches", "branch simplification", Always, Optimiser::simplify_branches)?;
    pass("numbering", "value numbering", Always, Optimiser::number_values)?;
    if pass("loads", "load elimination", Always, Optimiser::eliminate_loads)? {
        pass("numbering", "value numbering after loads", Always, Optimiser::number_values)?;
    }
    if pass("nested_locks", "nested lock elimination", IfChanged, Optimiser::remove_nested_locks)? {
        pass("", "clean-up after nested locks", Always, Optimiser::clean_up)?;
    }
    if pass("full_unrolling", "full unrolling", IfChanged, Optimiser::unroll_fully)? {
        pass("", "clean-up after full unrolling", Always, Optimiser::clean_up)?;
    }
    let mut changed = pass("escape", "escape analysis", Always, Optimiser::remove_allocations)?;
    changed |= pass("merges", "escape analysis with copied code", IfChanged, Optimiser::split_merges)?;

    if pass("hoist", "loop-invariant motion", Always, Optimiser::hoist_invariants)? {
        // What was hoisted is now one value where it was several, which may make more guards alike.
        pass("loads", "load elimination after motion", Always, Optimiser::eliminate_loads)?;
        pass("numbering", "value numbering after motion", Always, Optimiser::number_values)?;
        changed = false;
    }
    if pass("peeling", "loop peeling", IfChanged, Optimiser::peel_loops)? {
        pass("", "clean-up after peeling", Always, Optimiser::clean_up_loops)?;
    }
    for _ in 0..MOST_UNSWITCHINGS {
        if !pass("unswitching", "loop unswitching", IfChanged, Optimiser::unswitch_loops)? {
            break;
        }
        pass("", "clean-up after unswitching", Always, Optimiser::clean_up_loops)?;
    }
    changed |= pass("ranges", "range check elimination", Always, Optimiser::eliminate_range_checks)?;
    if changed {
        pass("numbering", "final value numbering", Always, Optimiser::number_values)?;
    }
    pass("dead_code", "dead code", Always, Optimiser::remove_dead_code)?;

    // These judge a loop by what is left in it, or make code that the passes above could no longer see through.
    pass("empty_loops", "empty loop removal", IfChanged, Optimiser::remove_empty_loops)?;
    changed = pass("strength", "strength reduction", IfChanged, Optimiser::reduce_strength)?;
    changed |= pass("unrolling", "loop unrolling", IfChanged, Optimiser::unroll_loops)?;
    changed |= pass("coarsening", "lock coarsening", IfChanged, Optimiser::coarsen_locks)?;
    if changed {
        pass("", "final clean-up", Always, |it| it.clean_up() | it.remove_dead_code())?;
    }
    pass("access_polls", "access poll removal", IfChanged, Optimiser::remove_access_polls)?;
    Ok(())
}

impl<'a> Optimiser<'a> {
    fn new(structure: Structure, graph: Graph, known: Knowledge<'a>) -> Self {
        Self { graph, structure, removals: Removals::default(), notes: Notes::default(), known }
    }

    /// Runs every pass, and shows `after` the graph as each one leaves it.
    pub fn run(
        graph: Graph,
        known: Knowledge<'a>,
        mut after: impl FnMut(&'static str, &Graph, &Structure) -> Result<(), Refusal>,
    ) -> Result<Self, Refusal> {
        let mut optimiser = Self::new(Structure::default(), graph, known);
        pipeline(|_, title, shown, pass| {
            let changed = pass(&mut optimiser);
            if changed || shown == Shown::Always {
                after(title, &optimiser.graph, &optimiser.structure)?;
            }
            Ok(changed)
        })?;
        Ok(optimiser)
    }

    /// Runs just the pass that is in the file of this name, for a test. Returns `None` if there is no such pass.
    pub fn run_one(graph: Graph, known: Knowledge<'a>, name: &str) -> Option<Self> {
        let pass = pipeline(|file, _, _, pass| if file == name { Err(pass) } else { Ok(true) }).err()?;
        let mut optimiser = Self::new(Structure::of(&graph), graph, known);
        pass(&mut optimiser);
        Some(optimiser)
    }

    /// Value numbering and load elimination, which find what a copy of some code has made redundant.
    fn clean_up(&mut self) -> bool {
        let (numbered, forwarded) = (self.number_values(), self.eliminate_loads());
        if forwarded {
            self.number_values();
        }
        numbered || forwarded
    }

    fn clean_up_loops(&mut self) -> bool {
        self.clean_up() | self.hoist_invariants() | self.clean_up()
    }
}
