//! Verification by type checking: one pass from top to bottom, in which every jump must fit the frame that the stack
//! map claims for its target.

use super::stack_map::{StackMap, instruction_at};
use super::types::Type;
use super::{BAD_HANDLER, BAD_VARIABLE, Hierarchy, Verified, Verifier};
use crate::classfile::{Bci, Instruction, InvokeKind, Op, decode};

/// One half of a frame.
#[derive(Clone, Copy)]
enum Part {
    Locals,
    Stack,
}

impl<H: Hierarchy> Verifier<'_, H> {
    pub(super) fn check(&mut self) -> Verified<(), H> {
        let instructions = decode(self.code, &self.class.pool).map_err(|error| self.malformed(error))?;
        let arguments = self.argument_types();
        self.frame = self.frame_of(&arguments, &[])?;
        self.check_handler_ranges(&instructions)?;
        let caught = self.caught_types()?;
        self.bci = 0;
        self.check_variable_ranges(&instructions)?;
        let map = self.stack_map(&instructions)?;
        let (mut is_reached, mut locals_changed) = (true, true);
        for instruction in &instructions {
            self.bci = instruction.bci;
            self.require(!matches!(instruction.op, Op::Jsr(_) | Op::Ret(_)), "Bad instruction")?;
            if let Some(claimed) = map.get(&self.bci) {
                if is_reached {
                    self.jump(&map, self.bci, None, "Instruction type does not match stack map")?;
                }
                self.frame.clone_from(claimed);
                locals_changed = true;
            } else if !is_reached {
                return Err(self.rejection("Expecting a stack map frame", "Expected stackmap frame at this location."));
            }
            self.check_handlers(&map, &caught, locals_changed)?;
            self.execute(instruction)?;
            // A constructor that throws may have been let see its receiver, which is then neither raw nor finished.
            if matches!(instruction.op, Op::Invoke(InvokeKind::Special, _)) {
                self.check_handlers(&map, &caught, true)?;
            }
            for target in instruction.op.targets() {
                self.jump(&map, target, None, "Inconsistent stackmap frames at branch target")?;
            }
            is_reached = instruction.op.falls_through();
            locals_changed = matches!(instruction.op, Op::Store(..) | Op::New(_) | Op::Invoke(InvokeKind::Special, _));
        }
        self.require(!is_reached, "Control flow falls through code end")
    }

    fn is_boundary(&self, instructions: &[Instruction], bci: Bci) -> bool {
        bci as usize == self.code.bytes.len() || instruction_at(instructions, bci).is_some()
    }

    pub(super) fn check_handler_ranges(&self, instructions: &[Instruction]) -> Verified<(), H> {
        let mut ends = self.code.handlers.iter().flat_map(|handler| [handler.start, handler.end, handler.target]);
        self.require(ends.all(|bci| self.is_boundary(instructions, bci)), BAD_HANDLER)
    }

    fn check_variable_ranges(&self, instructions: &[Instruction]) -> Verified<(), H> {
        let mut ends = self.code.local_variables(&self.class.pool).flat_map(|local| [local.start, local.end]);
        self.require(ends.all(|bci| self.is_boundary(instructions, bci)), BAD_VARIABLE)
    }

    /// While the locals stay the same, only a handler whose range starts here has anything new to check.
    fn check_handlers(&mut self, map: &StackMap, caught: &[Type], locals_changed: bool) -> Verified<(), H> {
        self.charge(caught.len().div_ceil(8))?;
        for (handler, &exception) in self.code.handlers.iter().zip(caught) {
            if handler.covers(self.bci) && (locals_changed || handler.start == self.bci) {
                let cause = "Stack map does not match the one at exception handler";
                self.jump(map, handler.target, Some(exception), cause)?;
            }
        }
        Ok(())
    }

    /// Checks that the frame fits the one at `target`. An exception takes the place of all operands.
    fn jump(&mut self, map: &StackMap, target: Bci, thrown: Option<Type>, cause: &'static str) -> Verified<(), H> {
        let Some(claimed) = map.get(&target) else {
            let reason = format!("Expected stackmap frame at {target}.");
            return Err(self.rejection("Expecting a stackmap frame at branch target", reason));
        };
        self.charge(claimed.size())?;
        if claimed.stack.len() != thrown.map_or(self.frame.stack.len(), |_| 1) {
            return Err(self.rejection(cause, "Current frame's stack size doesn't match stackmap."));
        }
        for (part, slots) in [(Part::Locals, &claimed.locals), (Part::Stack, &claimed.stack)] {
            for (index, &wanted) in slots.iter().enumerate() {
                let (part, found) = match part {
                    Part::Locals => ("locals", self.frame.locals[index]),
                    Part::Stack => ("stack", thrown.unwrap_or_else(|| self.frame.stack[index])),
                };
                if !self.is_assignable(found, wanted)? {
                    let wanted = format!("{} (stack map at {target}, {part}[{index}])", self.show(wanted));
                    return Err(self.mismatch(cause, found, &format!("current frame, {part}[{index}]"), &wanted));
                }
            }
        }
        if self.frame.awaits_super && !claimed.awaits_super {
            return Err(self.rejection(cause, "Current frame's flags are not assignable to stack map frame's."));
        }
        Ok(())
    }
}
