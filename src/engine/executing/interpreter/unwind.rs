//! Finding an exception's handler in an interpreted frame. Compiled code has its handlers compiled in.

use super::locks;
use crate::classfile::CpIndex;
use crate::engine::executing::calls;
use crate::engine::executing::machine::Machine;
use crate::engine::threads::Next;
use crate::events::TrapReason;
use crate::frames::Words;
use crate::heap::Ref;
use crate::runtime::{Attempt, MethodId};

/// Goes to the youngest frame's handler for an exception, or else pops the frame.
pub fn unwind(machine: &mut Machine, exception: Ref) -> Attempt<Next> {
    let (decoded, point) = machine.interpreting();
    let decoded = decoded.clone();
    if decoded.has_handlers
        && let Some(flow) = decoded.flow(machine.runtime)
    {
        for catch in &flow.blocks[decoded.block(point)].catches {
            if catch.class.map_or(Ok(true), |caught| catches(machine, decoded.method, caught, exception))? {
                machine.runtime.profiles.record_catch(decoded.method, flow.blocks[catch.block].start);
                let first_operand = machine.address_of(decoded.layout.operand_word(0));
                machine.threads.stack.set(first_operand, exception.0.into());
                return Ok(calls::jump_to(machine, decoded.block_start(catch.block)));
            }
        }
    }
    let invocations = machine.runtime.classes.invocations(&machine.runtime.heap, decoded.method);
    machine.runtime.profiles.record_throw(decoded.method, invocations);
    if decoded.locks {
        locks::release_all(machine);
    }
    Ok(calls::throw_from_frame(machine, exception))
}

fn catches(
    Machine { runtime, threads, .. }: &mut Machine,
    method: MethodId,
    caught: CpIndex,
    exception: Ref,
) -> Attempt<bool> {
    // Most handlers are ruled out by name, with no class loaded while an exception is on its way.
    let (holder, classes) = (runtime.classes.method(method).class, &runtime.classes);
    let name = runtime.classes.file(holder).pool.class_name(caught);
    let mut lineage = std::iter::successors(Some(runtime.heap.class_of(exception)), |&it| classes[it].superclass);
    // But compiled code that has stopped for want of the class would go on stopping.
    let is_wanted = runtime.profiles.traps_in(method, TrapReason::Unloaded) > 0;
    if !is_wanted && !lineage.any(|ancestor| *classes[ancestor].name == *name) {
        return Ok(false);
    }
    let caught = runtime.resolve_class(threads.running(), holder, caught)?;
    Ok(runtime.is_instance(exception, caught))
}
