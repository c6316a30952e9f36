//! The optimising compiler. It reads the runtime, and never changes it.
//!
//! ```text
//! bytecode -> builder (with the inliner) -> passes -> locations -> lowering -> the stepper, or wasm
//! ```
//!
//! The compiler makes code for the program as it has behaved so far. Whatever has not happened yet (a branch not taken,
//! a class not loaded, an exception not thrown) is left out, and a trap or an assumption stands in its place.

mod bodies;
mod builder;
mod checks;
mod compilation;
pub mod inliner;
pub mod ir;
mod knowledge;
mod live_ranges;
mod locations;
pub mod lowering;
mod passes;
mod remarks;
mod summary;
mod text;
pub mod wasm;

pub use compilation::{Assumption, Compilation, EntryValue, OsrEntry, Refusal, Request, Source};
pub use live_ranges::{LiveRange, live_ranges};
pub use locations::SpillCause;
pub use text::{history, rewrite_ir, write_ir};

use crate::events::CompileEvent;
use crate::options::{CommandAction, Options, Policy};
use crate::runtime::{MethodId, Pragmas, Runtime};
use bodies::Bodies;
use inliner::{HotSpot, Inliner, Jikes};
use knowledge::Knowledge;
use passes::Optimiser;
use text::Listing;

/// HotSpot's `HugeMethodLimit`.
const HUGE: u32 = 8000;

/// Compiles one method, or one loop and all that follows it.
pub fn compile(runtime: &Runtime, request: Request) -> Result<Compilation, Refusal> {
    let Request { id, method, osr, target, options, .. } = request;
    let known = Knowledge { runtime, options };
    check_wanted(known, method)?;
    let hotspot = HotSpot(options);
    let policy = request.policy.unwrap_or(match options.policy {
        Policy::Hotspot => &hotspot,
        Policy::Jikes => &Jikes,
    });
    let mut bodies = Bodies::new(runtime);
    let mut inliner = Inliner::new(known, policy, request.replaced, request.events.then_some(id));
    let built = builder::build(known, &mut bodies, &mut inliner, method, osr)?;

    let mut written = built.range_checks;
    if request.events {
        written.extend(remarks::written_in(&built.graph));
    }

    let mut listings = history::Historian::default();
    let Optimiser { mut graph, mut structure, removals, mut notes, .. } =
        Optimiser::run(built.graph, known, |pass, graph, structure| {
            if options.verify {
                checks::verify_graph(graph, structure)
                    .map_err(|fault| Refusal::Broken(format!("after {pass}, {fault}")))?;
            }
            if request.listings {
                listings.record(pass, &Listing::new(known, graph, structure));
            }
            Ok(())
        })?;

    structure.gather_loops();
    graph.set_prices(&structure, runtime.prices.compiled());
    let locations = locations::assign(&mut graph, &structure, target);
    let expansions = lowering::lower(runtime, &graph, &structure);
    let finished = || Listing::new(known, &graph, &structure).with_locations(&locations.of, target);
    let (class, info) = (&known.classes.holder(method).name, known.classes.method_info(method));
    let prints = options.print_ideal || options.commands(CommandAction::Print, class, &info.name, &info.descriptor);
    let printed = if request.events && prints { finished().lines() } else { Vec::new() };
    if request.listings {
        listings.record("locations", &finished());
        listings.record("lowering", &finished().with_expansions(&expansions));
    }
    let mut code = Compilation {
        id,
        method,
        osr_bci: osr.map(|entry| entry.bci),
        graph,
        structure,
        entry: built.entry,
        locations: locations.of,
        spill_slots: locations.spill_slots,
        expansions,
        cells: Vec::new(),
        assumptions: built.assumptions,
        event: CompileEvent::default(),
        sites: inliner.sites,
        inlined: inliner.inlined,
        decisions: inliner.decisions,
        remarks: Vec::new(),
        history: listings.finish(),
    };
    if options.verify {
        checks::verify_safepoints(&code, &mut bodies).map_err(Refusal::Broken)?;
    }
    code.event = summary::numbers(known, &code, inliner.inlined_bytes);
    if request.events {
        code.event = summary::describe(known, &code, policy.name(), &removals, &built.branches);
        code.event.ir = printed;
        notes.improvements.extend(built.settled_checks);
        code.remarks = remarks::describe(known, &code, &written, &notes);
        code.event.remarks = code.remarks.len() as u32;
    }
    Ok(code)
}

/// Why a method would be refused, as far as that can be told without compiling it.
pub fn foreseen_refusal(runtime: &Runtime, options: &Options, method: MethodId) -> Option<Refusal> {
    check_wanted(Knowledge { runtime, options }, method).err().or_else(|| Bodies::new(runtime).of(method).err())
}

fn check_wanted(known: Knowledge, method: MethodId) -> Result<(), Refusal> {
    let info = known.classes.method_info(method);
    if known.classes.pragmas(method).contains(Pragmas::NO_OPT_COMPILE) {
        Err(Refusal::NoOptCompile)
    } else if !known.options.allows_compiling(&known.classes.holder(method).name, &info.name, &info.descriptor) {
        Err(Refusal::Excluded)
    } else if known.bytecode_size(method) > HUGE && known.options.refuse_huge_methods {
        Err(Refusal::Huge)
    } else {
        Ok(())
    }
}
