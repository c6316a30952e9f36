//! What a pass did to each line, found by comparing the graph with the one before.
//!
//! Nodes and blocks keep their numbers for life, so those are their identities. A terminator has no number. It is its
//! block's, until that block is joined to the one before it and hands it over.

use super::{IrChange, IrEntry, IrOperation, IrRow};
use crate::compiler::ir::{BlockId, Origin, Structure, ValueId};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Identity {
    Heading(BlockId),
    Node(ValueId),
    End(BlockId),
}

/// One line of a graph.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub identity: Identity,
    pub block: BlockId,
    pub operation: IrOperation,
    pub origin: Option<Origin>,
}

/// What is remembered of a graph while the next pass runs.
#[derive(Default)]
pub(super) struct Earlier {
    /// Each with the index of its entry.
    lines: Vec<(Line, u32)>,
    places: FxHashMap<Identity, usize>,
    structure: Structure,
}

fn has_block(structure: &Structure, block: BlockId) -> bool {
    structure.position.get(block).is_some_and(|&position| position != u32::MAX)
}

impl Earlier {
    /// Returns the rows of the graph that has these lines, adds their new entries, and remembers it for the next.
    pub fn advance(&mut self, lines: Vec<(Line, IrEntry)>, now: &Structure, entries: &mut Vec<IrEntry>) -> Vec<IrRow> {
        let mut next = Self { structure: now.clone(), ..Self::default() };
        // The earlier lines that are still there, each with its new row unless it has moved.
        let mut survivors: Vec<Option<Option<usize>>> = vec![None; self.lines.len()];
        let mut rows = Vec::new();
        for (line, entry) in lines {
            let place = self.find(line, now, &|place| survivors[place].is_none());
            let old = place.map(|place| self.lines[place]);
            let has_moved = |old: &Line| old.block != line.block && has_block(now, old.block);
            let moved_from = old.map(|(old, _)| old).filter(has_moved).map(|old| old.block.raw());
            let before = old.map(|(_, index)| &entries[index as usize]);
            let is_rewritten = before.is_some_and(|before| !before.code.agrees_with(&entry.code));
            let change = match before {
                None => (!self.lines.is_empty()).then_some(IrChange::Added),
                Some(_) if moved_from.is_some() => Some(IrChange::Moved),
                Some(before) if is_rewritten || before.steps != entry.steps => Some(IrChange::Changed),
                Some(before) => {
                    let states = before.state.as_ref().zip(entry.state.as_ref());
                    states.is_some_and(|(old, new)| !old.code.agrees_with(&new.code)).then_some(IrChange::NewState)
                }
            };
            let index = old.filter(|_| before == Some(&entry)).map(|(_, index)| index).unwrap_or_else(|| {
                entries.push(entry);
                entries.len() as u32 - 1
            });
            if let Some(place) = place {
                survivors[place] = Some(moved_from.is_none().then_some(rows.len()));
            }
            let was = old.filter(|_| is_rewritten).map(|(_, index)| index);
            rows.push(IrRow { entry: index, block: line.block.raw(), change, was, moved_from });
            next.places.insert(line.identity, next.lines.len());
            next.lines.push((line, index));
        }
        std::mem::replace(self, next).with_removed(rows, &survivors)
    }

    /// Where a line was in this graph, among the places that are still free.
    fn find(&self, line: Line, now: &Structure, is_free: &dyn Fn(usize) -> bool) -> Option<usize> {
        let own = self.places.get(&line.identity).copied();
        let Identity::End(block) = line.identity else { return own };
        let has_origin = |&place: &usize| self.lines[place].0.origin == line.origin;
        let is_alike = |place: &usize| has_origin(place) && self.lines[*place].0.operation == line.operation;
        let joined = || {
            let could_join = |&&gone: &&BlockId| {
                !has_block(now, gone) && (!has_block(&self.structure, block) || self.structure.dominates(block, gone))
            };
            let mut ends = self.structure.order.iter().filter(could_join).map(|&it| self.places[&Identity::End(it)]);
            // A new block with a new jump has taken nothing over.
            ends.find(|place| is_free(*place) && is_alike(place)).filter(|_| own.is_some() || line.operation.is_work())
        };
        own.filter(is_alike).or_else(joined).or(own.filter(has_origin))
    }

    /// Puts each line that has gone after the last one before it that has stayed.
    fn with_removed(&self, rows: Vec<IrRow>, survivors: &[Option<Option<usize>>]) -> Vec<IrRow> {
        let mut groups: Vec<Vec<IrRow>> = rows.into_iter().map(|row| vec![row]).collect();
        let mut last = 0;
        for (&(line, entry), survivor) in self.lines.iter().zip(survivors) {
            if let Some(row) = survivor {
                last = row.unwrap_or(last);
            } else {
                let change = Some(IrChange::Removed);
                groups[last].push(IrRow { entry, block: line.block.raw(), change, was: None, moved_from: None });
            }
        }
        groups.into_iter().flatten().collect()
    }
}
