//! What an exception does to an interpreted frame.

use super::locks;
use crate::engine::executing::machine::Machine;
use crate::engine::executing::{calls, handlers};
use crate::engine::threads::Next;
use crate::frames::Words;
use crate::heap::Ref;
use crate::runtime::{Attempt, Runtime};

/// Goes to the youngest frame's handler for an exception, or else pops the frame.
pub fn unwind(machine: &mut Machine, exception: Ref) -> Attempt<Next> {
    let (decoded, pc, thread) = (machine.code.interpreted.at(machine.pc()), machine.pc(), machine.threads.running());
    let resolve = |runtime: &mut Runtime, holder, index| runtime.resolve_class(thread, holder, index);
    if let Some(handler) = handlers::find(machine.runtime, (decoded, pc), exception, resolve)? {
        let first_operand = machine.address_of(decoded.layout.operand_word(0));
        machine.threads.stack.set(first_operand, exception.0.into());
        return Ok(calls::jump_to(machine, handler));
    }
    if decoded.locks {
        locks::release_all(machine);
    }
    Ok(calls::throw_from_frame(machine, exception))
}
