//! The order in which a method's bytecode is parsed.
//!
//! Blocks come in reverse post-order, so that all the ways into one are known before it is parsed, back edges aside.
//!
//! OSR enters in the middle of a loop nest, which would give the outer loops a second entry. So the rest of each
//! outer loop's *current* turn is parsed as a copy of its own, after which that loop is entered at its header. The
//! copies are numbered outwards: copy 0 holds the loop that was entered and the rest of the turn around it.

use crate::classfile::{self, Op};
use crate::compiler::Refusal;
use crate::compiler::bodies::{Body, successors};
use crate::compiler::ir::{BlockId, Structure};
use index_vec::IndexVec;
use smallvec::SmallVec;
use std::rc::Rc;

/// One copy of one block of bytecode.
pub type Step = BlockId;

/// The steps in which to parse a body from one of its entries.
pub struct Plan {
    pub body: Rc<Body>,
    /// For each loop around the entry, innermost first, its index in the body's loops.
    entered: Vec<usize>,
    /// With OSR, the structure of all the copies.
    copies: Option<Structure>,
}

impl Plan {
    /// From the method's start.
    pub fn whole(body: Rc<Body>) -> Self {
        Self { body, entered: Vec::new(), copies: None }
    }

    /// From a block in the middle.
    pub fn entering(body: Rc<Body>, entry: classfile::BlockId) -> Result<Self, Refusal> {
        let entry = Step::new(entry.index());
        let mut plan = Self { entered: body.loops.loops_around(entry).collect(), body, copies: None };
        let steps = (0..plan.body.flow.blocks.len() * (plan.entered.len() + 1)).map(Step::new);
        let edges =
            steps.map(|from| successors(&plan.body.flow, plan.block(from)).map(|to| plan.step(from, to)).collect());
        let copies = Structure::from_edges(&edges.collect::<IndexVec<_, SmallVec<_>>>(), entry);
        if !copies.reducible {
            return Err(Refusal::Irreducible);
        }
        plan.copies = Some(copies);
        Ok(plan)
    }

    pub fn structure(&self) -> &Structure {
        self.copies.as_ref().unwrap_or(&self.body.loops)
    }

    /// The bytecode that a step is a copy of.
    pub fn block(&self, step: Step) -> classfile::BlockId {
        classfile::BlockId::new(step.index() % self.body.flow.blocks.len())
    }

    /// The copy of a block that control reaches from this step.
    pub fn step(&self, from: Step, to: classfile::BlockId) -> Step {
        let (loops, count, block) = (&self.body.loops, self.body.flow.blocks.len(), Step::new(to.index()));
        let holds = |&index: &usize| loops.loops_around(block).any(|around| around == index);
        let copy = match self.entered.iter().position(holds) {
            Some(depth) if loops.loops[self.entered[depth]].header == block => depth,
            Some(depth) => depth.saturating_sub(1),
            None => self.entered.len(),
        };
        Step::new(copy.max(from.index() / count) * count + to.index())
    }

    /// If the step is a loop's header, which locals the loop may change.
    pub fn changed_in_loop(&self, header: Step, locals: usize) -> Option<Vec<bool>> {
        let steps = &self.structure().loop_at(header)?.blocks;
        let mut changed = vec![false; locals];
        for instruction in steps.iter().flat_map(|&step| self.body.flow.instructions(self.block(step))) {
            if let Op::Store(_, slot) | Op::Increment(slot, _) = instruction.op {
                changed[usize::from(slot)] = true;
            }
        }
        Some(changed)
    }
}
