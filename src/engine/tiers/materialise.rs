//! Materialisation: making the objects, and taking the locks, that the optimiser removed from compiled code.

use super::live_values::{CompiledFrame, Found};
use crate::compiler::ir::{Access, RemovedObject, ValueId};
use crate::engine::executing::{Machine, unlock};
use crate::heap::{Heap, HeapFull, Ref, Value};
use crate::runtime::{Attempt, Runtime};

/// Makes the frame's removed objects, in the order in which its safepoint lists them.
///
/// By the program's own account it has had them for some time, so a full heap is no reason to fail here. They may
/// overdraw it, and the next `new` throws. Returns `None` if even the overdraft is spent, after a collection.
pub(super) fn objects(machine: &mut Machine, compiled: &CompiledFrame) -> Attempt<Option<Vec<Ref>>> {
    let (removed, is_last_try) = (&compiled.safepoint().removed, machine.has_collected_for_this());
    // All are allocated before any is filled, so that they may refer to each other.
    let objects = match allocate(machine.runtime, removed) {
        Ok(objects) => objects,
        Err(HeapFull) if is_last_try => return Ok(None),
        // This leaves `deoptimize`, which starts again once the engine has collected.
        Err(full) => return Err(full.into()),
    };
    for (description, object) in removed.iter().zip(&objects) {
        for field in &description.fields {
            let value = match compiled.read(machine, field.value) {
                (_, Found::Removed(index)) => objects[index].into(),
                (value, _) => value,
            };
            store(&mut machine.runtime.heap, object.at(field.offset), field.access, value);
        }
    }
    Ok(Some(objects))
}

fn allocate(Runtime { heap, classes, .. }: &mut Runtime, removed: &[RemovedObject]) -> Result<Vec<Ref>, HeapFull> {
    heap.with_overdraft(|heap| {
        let allocate_one = |object: &RemovedObject| match object.length {
            Some(length) => heap.new_array(classes[object.class].record, length),
            None => heap.new_instance(classes[object.class].record),
        };
        removed.iter().map(allocate_one).collect()
    })
}

fn store(heap: &mut Heap, at: u32, access: Access, value: Value) {
    if access == Access::Reference {
        heap.set_ref(at, value.reference());
    } else {
        heap.bytes_mut(at, access.size()).copy_from_slice(&value.0.to_le_bytes()[..access.size() as usize]);
    }
}

/// Each object that the frame has locked, and whether compiled code only pretended to.
fn monitors(compiled: &CompiledFrame) -> Vec<(ValueId, bool)> {
    let all = compiled.monitors().into_iter();
    all.enumerate().map(|(index, object)| (object, compiled.safepoint().elided_locks.contains(&index))).collect()
}

/// Really takes the locks that were left out: elided ones, and those of removed objects. Returns how many.
pub(super) fn locks(machine: &mut Machine, compiled: &CompiledFrame, objects: &[Ref]) -> u32 {
    let mut relocked = 0;
    for (monitor, is_elided) in monitors(compiled) {
        let object = match compiled.read(machine, monitor) {
            (_, Found::Removed(index)) => objects[index],
            (object, _) if is_elided => object.reference(),
            _ => continue,
        };
        let Runtime { monitors, heap, .. } = machine.runtime;
        relocked += u32::from(monitors.try_enter(heap, machine.threads.running(), object));
    }
    relocked
}

/// Gives up the locks that the frame really holds, when its objects could not be made.
pub(super) fn release_locks(machine: &mut Machine, compiled: &CompiledFrame) {
    for (monitor, _) in monitors(compiled).into_iter().rev().filter(|&(_, is_elided)| !is_elided) {
        if let (object, Found::At(_) | Found::Constant) = compiled.read(machine, monitor) {
            unlock(machine.runtime, machine.threads.running(), object.reference());
        }
    }
}
