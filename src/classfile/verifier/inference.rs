//! Verification by type inference, for class files from before stack maps: types flow along every edge, and widen where
//! paths meet, until nothing changes.
//!
//! Subroutines need no rules of their own, because the [`Flow`] has already made a copy of one for each caller.

use std::collections::BTreeSet;

use index_vec::IndexVec;

use super::frame::Frame;
use super::types::Type;
use super::{Hierarchy, Verified, Verifier};
use crate::classfile::{BlockId, Flow, InvokeKind, Op, decode};

struct Solution {
    on_entry: IndexVec<BlockId, Option<Frame>>,
    pending: BTreeSet<BlockId>,
}

impl<H: Hierarchy> Verifier<'_, H> {
    pub(super) fn infer(&mut self) -> Verified<(), H> {
        self.work = 0;
        let instructions = decode(self.code, &self.class.pool).map_err(|error| self.malformed(error))?;
        self.check_handler_ranges(&instructions)?;
        let flow = Flow::new(self.class, self.method).map_err(|error| self.malformed(error))?;
        self.caught_types()?;
        self.bci = 0;
        let arguments = self.argument_types();
        self.frame = self.frame_of(&arguments, &[])?;
        let mut solution = Solution { on_entry: flow.blocks.iter().map(|_| None).collect(), pending: BTreeSet::new() };
        self.flow_into(&mut solution, Flow::ENTRY, None)?;
        while let Some(block) = solution.pending.pop_first() {
            self.frame = solution.on_entry[block].clone().unwrap_or_default();
            let mut locals_changed = true;
            for instruction in flow.instructions(block) {
                self.bci = instruction.bci;
                self.charge(1)?;
                if locals_changed {
                    self.flow_into_handlers(&mut solution, &flow, block)?;
                }
                self.execute(instruction)?;
                if matches!(instruction.op, Op::Invoke(InvokeKind::Special, _)) {
                    self.flow_into_handlers(&mut solution, &flow, block)?;
                }
                locals_changed = matches!(instruction.op, Op::Store(..) | Op::New(_));
            }
            for &successor in &flow.blocks[block].successors {
                self.flow_into(&mut solution, successor, None)?;
            }
        }
        Ok(())
    }

    fn flow_into_handlers(&mut self, solution: &mut Solution, flow: &Flow, block: BlockId) -> Verified<(), H> {
        for catch in &flow.blocks[block].catches {
            let thrown = self.object(catch.class.map_or("java/lang/Throwable", |class| self.class_at(class)));
            self.flow_into(solution, catch.block, Some(thrown))?;
        }
        Ok(())
    }

    /// Lets the frame reach a block. An exception takes the place of all operands.
    fn flow_into(&mut self, solution: &mut Solution, block: BlockId, thrown: Option<Type>) -> Verified<(), H> {
        self.charge(self.frame.size() + 1)?;
        let mut arriving = self.frame.clone();
        if let Some(exception) = thrown {
            arriving.stack = vec![exception];
        }
        let Some(known) = &mut solution.on_entry[block] else {
            solution.on_entry[block] = Some(arriving);
            solution.pending.insert(block);
            return Ok(());
        };
        let mut changed = arriving.awaits_super && !std::mem::replace(&mut known.awaits_super, true);
        let ours = known.locals.iter_mut().chain(&mut known.stack);
        for (ours, &theirs) in ours.zip(arriving.locals.iter().chain(&arriving.stack)) {
            let merged = self.merged(*ours, theirs)?;
            changed |= std::mem::replace(ours, merged) != merged;
        }
        self.require(!known.stack.contains(&Type::Top), "Mismatched stack types")?;
        if changed {
            solution.pending.insert(block);
        }
        Ok(())
    }
}
