//! Finding an exception's handler in an interpreted frame. Compiled code has its handlers compiled in.

use crate::classfile::CpIndex;
use crate::engine::code::interpreted::Decoded;
use crate::events::TrapReason;
use crate::frames::Pc;
use crate::heap::Ref;
use crate::runtime::{ClassId, MethodId, Runtime};

/// The start of the handler for an exception at `pc`, if the method has one. The profile is told of either outcome.
/// `resolve` finds the class that a handler names, and if that fails, nothing has happened.
pub(super) fn find<E>(
    runtime: &mut Runtime,
    (decoded, pc): (&Decoded, Pc),
    exception: Ref,
    resolve: impl Fn(&mut Runtime, ClassId, CpIndex) -> Result<ClassId, E>,
) -> Result<Option<Pc>, E> {
    let (method, holder) = (decoded.method, runtime.classes.method(decoded.method).class);
    if decoded.has_handlers
        && let Some(flow) = decoded.flow(runtime)
    {
        for catch in &flow.blocks[decoded.block(decoded.point(pc))].catches {
            let catches = match catch.class {
                None => true,
                Some(caught) if !may_catch(runtime, method, caught, exception) => false,
                Some(caught) => resolve(runtime, holder, caught).map(|class| runtime.is_instance(exception, class))?,
            };
            if catches {
                runtime.profiles.record_catch(method, flow.blocks[catch.block].start);
                return Ok(Some(decoded.block_start(catch.block)));
            }
        }
    }
    let invocations = runtime.classes.invocations(&runtime.heap, method);
    runtime.profiles.record_throw(method, invocations);
    Ok(None)
}

/// Most handlers are ruled out by name, with no class loaded while an exception is on its way.
fn may_catch(runtime: &Runtime, method: MethodId, caught: CpIndex, exception: Ref) -> bool {
    let classes = &runtime.classes;
    let name = classes.file(classes.method(method).class).pool.class_name(caught);
    let mut lineage = std::iter::successors(Some(runtime.heap.class_of(exception)), |&it| classes[it].superclass);
    // But compiled code that has stopped for want of the class would go on stopping.
    lineage.any(|ancestor| *classes[ancestor].name == *name)
        || runtime.profiles.traps_in(method, TrapReason::Unloaded) > 0
}
