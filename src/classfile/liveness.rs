//! Which locals may still be read. A dead local need not survive in compiled code, nor be rebuilt when it deoptimises.

use smallvec::SmallVec;

use super::blocks::Spans;
use super::{Bci, Flow, Instruction, Op};

/// A set of locals. A long or double is in it under its first slot only.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LiveLocals(SmallVec<[u64; 2]>);

impl LiveLocals {
    fn none(max_locals: u16) -> LiveLocals {
        LiveLocals(SmallVec::from_elem(0, usize::from(max_locals).div_ceil(64)))
    }

    pub fn contains(&self, slot: usize) -> bool {
        self.0.get(slot / 64).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    fn set(&mut self, slot: u16, live: bool) {
        let (word, bit) = (&mut self.0[usize::from(slot / 64)], 1 << (slot % 64));
        *word = if live { *word | bit } else { *word & !bit };
    }

    fn add_all(&mut self, other: &LiveLocals) {
        for (ours, theirs) in self.0.iter_mut().zip(&other.0) {
            *ours |= theirs;
        }
    }

    /// Moves from after an instruction to before it.
    fn step_back(&mut self, instruction: &Instruction) {
        match instruction.op {
            Op::Load(_, slot) | Op::Increment(slot, _) | Op::Ret(slot) => self.set(slot, true),
            Op::Store(kind, slot) => {
                for slot in slot..slot + kind.slots() {
                    self.set(slot, false);
                }
            }
            _ => {}
        }
    }
}

#[derive(Clone, Debug)]
pub struct Liveness {
    /// Per span, and then an empty set for the end of the code.
    on_entry: Vec<LiveLocals>,
    /// What is live where any subroutine returns to.
    after_ret: LiveLocals,
}

impl Liveness {
    pub fn new(flow: &Flow) -> Liveness {
        Liveness::of_spans(&flow.spans)
    }

    pub(super) fn of_spans(spans: &Spans) -> Liveness {
        let none = LiveLocals::none(spans.max_locals);
        let mut liveness = Liveness { on_entry: vec![none.clone(); spans.count() + 1], after_ret: none };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for span in (0..spans.count()).rev() {
                let live = liveness.walk_back(spans, span, 0);
                if live != liveness.on_entry[span] {
                    if span > 0 && matches!(spans.last(span - 1).op, Op::Jsr(_)) {
                        liveness.after_ret.add_all(&live);
                    }
                    liveness.on_entry[span] = live;
                    changed = true;
                }
            }
        }
        liveness
    }

    /// The locals that may be read by the instruction at `bci` or after it, handlers included.
    pub fn before(&self, flow: &Flow, bci: Bci) -> LiveLocals {
        self.walk_back(&flow.spans, flow.spans.containing(bci), bci)
    }

    pub(super) fn on_entry_to(&self, span: usize) -> &LiveLocals {
        &self.on_entry[span]
    }

    fn walk_back(&self, spans: &Spans, span: usize, as_far_as: Bci) -> LiveLocals {
        let returns = matches!(spans.last(span).op, Op::Ret(_));
        let mut live = if returns { self.after_ret.clone() } else { LiveLocals::none(spans.max_locals) };
        for bci in spans.exits(span) {
            live.add_all(&self.on_entry[spans.containing(bci)]);
        }
        let instructions = spans.instructions(span).iter().rev();
        for each in instructions.take_while(|each| each.bci >= as_far_as) {
            live.step_back(each);
        }
        for handler in spans.handlers(span) {
            live.add_all(&self.on_entry[spans.containing(handler.target)]);
        }
        live
    }
}
