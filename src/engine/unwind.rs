//! Finding an exception's handler in an interpreted frame. Compiled code has its handlers compiled in.

use super::Machine;
use super::run::Next;
use crate::classfile::CpIndex;
use crate::events::TrapReason;
use crate::frames::Words;
use crate::heap::Ref;
use crate::runtime::{Attempt, ClassId};

impl Machine<'_> {
    /// Goes to the youngest frame's handler for an exception, or else pops the frame.
    pub(super) fn unwind(&mut self, exception: Ref) -> Attempt<Next> {
        let (decoded, point) = self.engine.interpreting();
        let (decoded, class) = (decoded.clone(), self.runtime.classes.method(decoded.method).class);
        let has_handlers = self.runtime.classes.code(decoded.method).is_some_and(|code| !code.handlers.is_empty());
        if let Some(flow) = has_handlers.then(|| decoded.flow(self.runtime)).flatten() {
            for catch in &flow.blocks[decoded.block(point)].catches {
                if catch.class.map_or(Ok(true), |caught| self.catches(class, caught, exception))? {
                    let bases = self.engine.convention().interpreted_bases(&self.engine.stack);
                    self.engine.stack.set(bases.address(decoded.layout.operand_word(0)), exception.0.into());
                    return Ok(self.jump_to(decoded.block_start(catch.block)));
                }
            }
        }
        if decoded.locks {
            self.release_monitors();
        }
        Ok(self.throw_from_frame(exception))
    }

    fn catches(&mut self, class: ClassId, caught: CpIndex, exception: Ref) -> Attempt<bool> {
        // Most handlers are ruled out by name, with no class loaded while an exception is on its way.
        let name = self.runtime.classes.file(class).pool.class_name(caught);
        let classes = &self.runtime.classes;
        let mut lineage =
            std::iter::successors(Some(self.runtime.heap.class_of(exception)), |&it| classes[it].superclass);
        // But compiled code that has stopped for want of the class would go on stopping.
        let is_wanted = self.runtime.profiles.traps_in(self.engine.interpreting().0.method, TrapReason::Unloaded) > 0;
        if !is_wanted && !lineage.any(|ancestor| *classes[ancestor].name == *name) {
            return Ok(false);
        }
        let caught = self.runtime.resolve_class(self.engine.thread, class, caught)?;
        Ok(self.runtime.is_instance(exception, caught))
    }
}
