//! What the interpreter has seen, which is all that the compiler has to speculate on.
//!
//! A profiled method has a few counters in the fixed area for each instruction of interest. The interpreter keeps the
//! address of an instruction's counters beside the instruction, so counting is an add to memory.

use super::{ClassId, Classes, MethodId};
use crate::classfile::{Bci, FieldType, Instruction, InvokeKind, Op};
use crate::events::TrapReason;
use crate::heap::layout::method_record;
use crate::heap::{Cell, Heap, HeapFull, Ref};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

// The offsets of the counters, each a `u32`. A switch has one counter for each case, in order, then the default's.

/// A branch or `goto`.
pub const TAKEN: u32 = 0;
pub const NOT_TAKEN: u32 = 4;
/// How often a call, cast, `instanceof` or `aastore` ran. A static, special or dynamic call has nothing more.
pub const COUNT: u32 = 0;
const NULLS: u32 = 4;
const OTHERS: u32 = 8;
/// Pairs of a class record and a count.
const ROWS: u32 = 16;
/// How many classes a site remembers: HotSpot's `TypeProfileWidth`.
const WIDTH: u32 = 2;
/// HotSpot notes failed checks and throws only in its interpreter, which gets about this many of a method's calls.
const EARLY_CALLS: u32 = 256;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Profiles {
    methods: BTreeMap<MethodId, Profile>,
    traps: BTreeMap<(MethodId, TrapReason, Bci), u32>,
    /// The handlers that have caught something.
    entered_handlers: BTreeSet<(MethodId, Bci)>,
    early_throws: BTreeMap<MethodId, u32>,
    early_failures: BTreeSet<(MethodId, Bci, TrapReason)>,
}

/// Where one method's counters are.
#[derive(Clone, Serialize, Deserialize)]
struct Profile {
    /// In order of bci.
    sites: Arc<[(Bci, Cell)]>,
    /// Those of the sites that are calls.
    calls: Arc<[Cell]>,
    start: Cell,
    size: u32,
    /// The method's invocations before it was profiled.
    unprofiled: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BranchProfile {
    pub taken: u32,
    pub not_taken: u32,
}

/// The receivers of a call, or the operands of a cast, `instanceof` or `aastore`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TypeProfile {
    pub count: u32,
    pub nulls: u32,
    /// The commonest first.
    pub classes: SmallVec<[(ClassId, u32); WIDTH as usize]>,
    /// Objects of classes that there was no room for.
    pub others: u32,
}

/// How many bytes of counters an instruction has.
fn counter_bytes(op: &Op) -> u32 {
    match op {
        Op::Invoke(InvokeKind::Virtual | InvokeKind::Interface, _)
        | Op::CheckCast(_)
        | Op::InstanceOf(_)
        | Op::ArrayStore(FieldType::Reference) => ROWS + 8 * WIDTH,
        Op::Invoke(..) => 4,
        Op::Switch(switch) => 4 * (switch.cases.len() as u32 + 1),
        Op::Goto(_) => 8,
        _ => op.conditional_target().map_or(0, |_| 8),
    }
}

/// Adds one to the counter at an address.
#[inline(always)]
pub fn count(heap: &mut Heap, address: u32) {
    heap.set(address, heap.get::<u32>(address).saturating_add(1));
}

/// Counts one run of a virtual or interface call, cast, `instanceof` or `aastore`, on an object that may be null.
#[inline]
pub fn count_type(heap: &mut Heap, site: Cell, object: Ref) {
    count(heap, site.at(COUNT));
    if object.is_null() {
        return count(heap, site.at(NULLS));
    }
    let record = heap.record_of(object).0;
    for row in (0..WIDTH).map(|row| site.at(ROWS + 8 * row)) {
        let seen: u32 = heap.get(row);
        if seen == record || seen == 0 {
            heap.set(row, record);
            return count(heap, row + 4);
        }
    }
    count(heap, site.at(OTHERS));
}

impl Profiles {
    /// Gives a method its counters, unless it has them.
    pub fn start(
        &mut self,
        heap: &mut Heap,
        classes: &Classes,
        method: MethodId,
        instructions: &[Instruction],
    ) -> Result<(), HeapFull> {
        if self.is_profiled(method) {
            return Ok(());
        }
        let size = instructions.iter().map(|instruction| counter_bytes(&instruction.op)).sum();
        let start = heap.allocate_fixed(size)?;
        let (mut next, mut calls) = (start.0, Vec::new());
        let sites = instructions.iter().filter_map(|instruction| {
            let (site, bytes) = (Cell(next), counter_bytes(&instruction.op));
            next += bytes;
            calls.extend(matches!(instruction.op, Op::Invoke(..)).then_some(site));
            (bytes > 0).then_some((instruction.bci, site))
        });
        let sites = sites.collect();
        let profile =
            Profile { sites, calls: calls.into(), start, size, unprofiled: classes.invocations(heap, method) };
        self.methods.insert(method, profile);
        Ok(())
    }

    pub fn is_profiled(&self, method: MethodId) -> bool {
        self.methods.contains_key(&method)
    }

    /// The counters of an instruction, if it has any and its method is profiled.
    pub fn site(&self, method: MethodId, bci: Bci) -> Option<Cell> {
        let sites = &self.methods.get(&method)?.sites;
        sites.binary_search_by_key(&bci, |&(bci, _)| bci).ok().map(|index| sites[index].1)
    }

    /// How many of a method's invocations its counters cover.
    pub fn profiled_invocations(&self, heap: &Heap, classes: &Classes, method: MethodId) -> u32 {
        let profile = self.methods.get(&method);
        profile.map_or(0, |profile| classes.invocations(heap, method).saturating_sub(profile.unprofiled))
    }

    fn counter(&self, heap: &Heap, method: MethodId, bci: Bci, offset: u32) -> u32 {
        self.site(method, bci).map_or(0, |site| heap.get(site.at(offset)))
    }

    /// For a conditional branch or a `goto`. These queries all return zeros for a method that is not profiled.
    pub fn branch(&self, heap: &Heap, method: MethodId, bci: Bci) -> BranchProfile {
        BranchProfile {
            taken: self.counter(heap, method, bci, TAKEN),
            not_taken: self.counter(heap, method, bci, NOT_TAKEN),
        }
    }

    /// How often a switch took its `case`th case. The default comes after the last.
    pub fn switch_count(&self, heap: &Heap, method: MethodId, bci: Bci, case: usize) -> u32 {
        self.counter(heap, method, bci, 4 * case as u32)
    }

    /// How often any kind of call was made.
    pub fn call_count(&self, heap: &Heap, method: MethodId, bci: Bci) -> u32 {
        self.counter(heap, method, bci, COUNT)
    }

    /// How many calls have been counted, in all methods.
    pub fn all_calls(&self, heap: &Heap) -> u64 {
        let sites = self.methods.values().flat_map(|profile| profile.calls.iter());
        sites.map(|site| u64::from(heap.get::<u32>(site.at(COUNT)))).sum()
    }

    /// For an instruction that [`count_type`] serves.
    pub fn types(&self, heap: &Heap, method: MethodId, bci: Bci) -> TypeProfile {
        let Some(site) = self.site(method, bci) else { return TypeProfile::default() };
        let read = |offset| heap.get::<u32>(site.at(offset));
        let rows = (0..WIDTH).map(|row| (read(ROWS + 8 * row), read(ROWS + 8 * row + 4)));
        let mut classes: SmallVec<_> =
            rows.filter(|&(record, _)| record != 0).map(|(record, seen)| (heap.class_at(Cell(record)), seen)).collect();
        classes.sort_by_key(|&(_, seen)| std::cmp::Reverse(seen));
        TypeProfile { count: read(COUNT), nulls: read(NULLS), classes, others: read(OTHERS) }
    }

    /// Notes that a speculation failed at this instruction, and returns how often it now has.
    pub fn record_trap(&mut self, method: MethodId, bci: Bci, reason: TrapReason) -> u32 {
        let traps = self.traps.entry((method, reason, bci)).or_default();
        *traps = traps.saturating_add(1);
        *traps
    }

    pub fn traps_at(&self, method: MethodId, bci: Bci, reason: TrapReason) -> u32 {
        self.traps.get(&(method, reason, bci)).copied().unwrap_or(0)
    }

    /// The traps for one reason, over all of a method's instructions.
    pub fn traps_in(&self, method: MethodId, reason: TrapReason) -> u32 {
        let traps = self.traps.range((method, reason, 0)..=(method, reason, Bci::MAX));
        traps.fold(0, |total, (_, &traps)| total.saturating_add(traps))
    }

    /// Notes that the handler which starts at this bci has caught something.
    pub fn record_catch(&mut self, method: MethodId, handler: Bci) {
        self.entered_handlers.insert((method, handler));
    }

    pub fn has_caught(&self, method: MethodId, handler: Bci) -> bool {
        self.entered_handlers.contains(&(method, handler))
    }

    /// Notes that an exception has left a method, which has had so many invocations.
    #[inline]
    pub fn record_throw(&mut self, method: MethodId, invocations: u32) {
        if invocations <= EARLY_CALLS {
            let throws = self.early_throws.entry(method).or_default();
            *throws = throws.saturating_add(1);
        }
    }

    /// How often an exception left the method during its first calls.
    pub fn early_throws(&self, method: MethodId) -> u32 {
        self.early_throws.get(&method).copied().unwrap_or(0)
    }

    /// Notes that a check has failed in the interpreter, in a method that has had so many invocations.
    pub fn record_failure(&mut self, check: (MethodId, Bci, TrapReason), invocations: u32) {
        if invocations <= EARLY_CALLS {
            self.early_failures.insert(check);
        }
    }

    pub fn has_failed_early(&self, method: MethodId, bci: Bci, reason: TrapReason) -> bool {
        self.early_failures.contains(&(method, bci, reason))
    }

    /// Sets every count to zero, as at the end of the boot. The counters stay where they are.
    pub fn reset(&mut self, heap: &mut Heap, classes: &Classes) {
        for method in classes.all_methods() {
            heap.set(method.record.at(method_record::INVOCATIONS), 0u32);
        }
        for profile in self.methods.values_mut() {
            heap.bytes_mut(profile.start.0, profile.size).fill(0);
            profile.unprofiled = 0;
        }
        self.traps.clear();
        self.entered_handlers.clear();
        self.early_throws.clear();
        self.early_failures.clear();
    }
}
