//! Writing the history down, a pass at a time.

use super::changes::{Earlier, Identity, Line};
use super::edges::{self, Counted};
use super::{IrChange, IrEffect, IrRow};
use super::{IrEntry, IrHistory, IrOperation, IrOrigin, IrPass, IrState, IrTrap, IrValue, PlainOperation};
use crate::compiler::ir::{Assignment, BlockId, Graph, Operation, Origin, SafepointId, Terminator, Trap, ValueId};
use crate::compiler::knowledge::Knowledge;
use crate::compiler::text::Listing;
use crate::compiler::text::spelling::Spelling;
use crate::events::Site;
use crate::runtime::MethodId;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Historian {
    history: IrHistory,
    origins: FxHashMap<(MethodId, u32), u32>,
    earlier: Earlier,
    counted: Option<Counted>,
}

fn trap(Trap { reason, action }: Trap) -> Option<IrTrap> {
    Some(IrTrap { reason, action })
}

fn inputs(graph: &Graph, values: &[ValueId]) -> Vec<u32> {
    values.iter().filter(|&&value| graph.as_constant(value).is_none()).map(|value| value.raw()).collect()
}

fn variable<'a>(known: Knowledge<'a>, &Assignment { local, from, .. }: &Assignment) -> Option<&'a str> {
    let classes = &known.runtime.classes;
    Some(classes.code(from.method)?.local_variable(&classes.method_file(from.method).pool, local, from.bci)?.name)
}

impl IrEntry {
    fn new(operation: IrOperation, code: Spelling) -> Self {
        Self {
            operation,
            code,
            node: None,
            ends_block: None,
            defines: Vec::new(),
            inputs: Vec::new(),
            state: None,
            trap: None,
            origin: None,
            price: 0,
            is_volatile: false,
            steps: Vec::new(),
        }
    }
}

impl Historian {
    /// Adds the graph as a pass has left it.
    pub fn record(&mut self, name: &'static str, listing: &Listing) {
        let lines = self.lines(listing);
        let rows = self.earlier.advance(lines, listing.structure, &mut self.history.entries);
        self.count_work(&rows);
        let (blocks, counted) = edges::blocks(listing, self.counted.as_ref());
        self.counted = Some(counted);
        self.history.passes.push(IrPass { name, rows, blocks });
    }

    pub fn finish(self) -> IrHistory {
        self.history
    }

    fn lines(&mut self, listing: &Listing) -> Vec<(Line, IrEntry)> {
        let &Listing { known, graph, structure, .. } = listing;
        let mut names = vec![None; graph.nodes.len()];
        // An inlined method has its own names for its caller's values, such as `this`, which would only confuse.
        let outer = graph.assignments.iter().filter(|assignment| assignment.from.site.is_none());
        for assignment in outer.chain(&graph.assignments) {
            let name = &mut names[assignment.value.index()];
            *name = name.or_else(|| variable(known, assignment));
        }
        let named = |value: &ValueId| IrValue { value: value.raw(), variable: names[value.index()].map(str::to_owned) };
        let mut lines = Vec::new();
        for &id in &structure.order {
            let mut add = |identity, origin: Option<Origin>, safepoint: Option<SafepointId>, mut entry: IrEntry| {
                entry.origin = origin.map(|origin| self.origin(known, origin.method, origin.bci));
                entry.state = safepoint.map(|safepoint| self.state(listing, safepoint));
                lines.push((Line { identity, block: id, operation: entry.operation, origin }, entry));
            };
            let block = &graph.blocks[id];
            let defines = block.parameters.iter().map(named).collect();
            add(Identity::Heading(id), None, None, IrEntry { defines, ..heading(listing, id) });
            for &value in &block.nodes {
                let node = &graph.nodes[value];
                let entry = IrEntry { defines: vec![named(&value)], ..operation(listing, value) };
                add(Identity::Node(value), Some(node.origin), node.safepoint, entry);
            }
            add(Identity::End(id), block.exit_origin, block.terminator.safepoint(), ending(listing, id));
        }
        lines
    }

    fn origin(&mut self, known: Knowledge, id: MethodId, bci: u32) -> u32 {
        let origins = &mut self.history.origins;
        *self.origins.entry((id, bci)).or_insert_with(|| {
            let (Site { method, descriptor, loader_id, line, .. }, source_file) =
                (known.classes.site(id, bci), known.source_file(id));
            let effects = Vec::new();
            origins.push(IrOrigin { method, descriptor, loader_id, source_file, bci, line, effects, left: 0 });
            origins.len() as u32 - 1
        })
    }

    fn state(&mut self, listing: &Listing, safepoint: SafepointId) -> IrState {
        let frames = listing.graph.frames(listing.graph.safepoints[safepoint].state);
        let frames = frames.map(|frame| self.origin(listing.known, frame.method, frame.bci)).collect();
        IrState { code: listing.safepoint(safepoint), frames }
    }

    fn count_work(&mut self, rows: &[IrRow]) {
        let IrHistory { passes, entries, origins } = &mut self.history;
        let pass = passes.len() as u32;
        origins.iter_mut().for_each(|origin| origin.left = 0);
        for row in rows {
            let entry = &entries[row.entry as usize];
            let Some(origin) = entry.origin.map(|origin| &mut origins[origin as usize]) else { continue };
            let is_work = entry.operation.is_work();
            let was_work = row.was.is_some_and(|was| entries[was as usize].operation.is_work());
            origin.left += u32::from(is_work && row.change != Some(IrChange::Removed));
            let count: fn(&mut IrEffect) = match row.change {
                Some(IrChange::Removed) if is_work => |effect| effect.removed += 1,
                Some(IrChange::Moved) if is_work => |effect| effect.moved += 1,
                Some(IrChange::Added) if is_work => |effect| effect.added += 1,
                _ if was_work && !is_work => |effect| effect.removed += 1,
                _ => continue,
            };
            let earlier = origin.effects.pop_if(|effect| effect.pass == pass);
            let mut effect = earlier.unwrap_or(IrEffect { pass, removed: 0, moved: 0, added: 0 });
            count(&mut effect);
            origin.effects.push(effect);
        }
    }
}

fn heading(listing: &Listing, id: BlockId) -> IrEntry {
    let sort = match listing.structure.loop_at(id) {
        _ if id == Graph::ENTRY => PlainOperation::EntryBlock,
        Some(_) => PlainOperation::LoopHeader,
        None => PlainOperation::Block,
    };
    IrEntry::new(IrOperation::Plain(sort), listing.heading(id))
}

fn operation(listing: &Listing, id: ValueId) -> IrEntry {
    let (graph, node) = (listing.graph, &listing.graph.nodes[id]);
    IrEntry {
        node: Some(id.raw()),
        inputs: inputs(graph, &node.inputs),
        trap: if let Operation::Guard(_, why) = node.operation { trap(why) } else { None },
        price: node.cost(graph, listing.known.prices.compiled()),
        is_volatile: node.facts.volatile,
        steps: listing.steps(id),
        ..IrEntry::new(IrOperation::of_node(graph, node), listing.operation(id))
    }
}

fn ending(listing: &Listing, id: BlockId) -> IrEntry {
    let block = &listing.graph.blocks[id];
    IrEntry {
        ends_block: Some(id.raw()),
        inputs: inputs(listing.graph, block.terminator.inputs()),
        trap: if let Terminator::Deoptimize(why, ..) = block.terminator { trap(why) } else { None },
        price: block.terminator.cost(),
        ..IrEntry::new(IrOperation::of_end(&block.terminator), listing.ending(block))
    }
}
