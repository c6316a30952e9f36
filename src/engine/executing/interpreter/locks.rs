//! Locking in an interpreted frame. The object's header says which thread holds it, and the frame lists what it holds,
//! so that an exception can unlock it all.

use crate::engine::executing::machine::Machine;
use crate::engine::threads::Next;
use crate::frames::{Addr, Convention, Prologue, Words};
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, Halt, Interrupt, MethodId, Runtime};

pub(super) fn unbalanced() -> Interrupt {
    Interrupt::throw("java/lang/IllegalMonitorStateException", "current thread is not owner")
}

/// What a static synchronized method locks.
pub(super) fn class_lock(runtime: &Runtime, method: MethodId) -> Ref {
    runtime.mirror(runtime.classes.method(method).class)
}

/// Locks an object, or else the method's class, unless that means waiting.
#[inline(never)]
pub(super) fn try_lock<C: Convention + Default>(
    machine: &mut Machine,
    method: &Prologue,
    object: Option<Ref>,
    depth: u16,
) -> bool {
    let object = object.unwrap_or_else(|| class_lock(machine.runtime, MethodId::from_raw(method.id)));
    let Some(word) = C::default().free_monitor(&mut machine.threads.stack, method, depth) else { return false };
    let locked = machine.runtime.monitors.try_enter(&mut machine.runtime.heap, machine.threads.running(), object);
    machine.threads.stack.set(word, if locked { object.0.into() } else { 0 });
    locked
}

pub(super) fn lock(machine: &mut Machine, object: Ref) -> Attempt<Next> {
    let (decoded, point) = machine.interpreting();
    let prologue = decoded.layout.prologue;
    let Some(word) = machine.convention().free_monitor(&mut machine.threads.stack, &prologue, point.depth) else {
        return Err(Interrupt::halt(Halt::Unsupported("a method that takes locks in a loop and keeps them".into())));
    };
    machine.runtime.monitor_enter(machine.threads.running(), object)?;
    machine.threads.stack.set(word, object.0.into());
    Ok(Next::Return(None, Value::VOID))
}

/// Returns false if the frame does not hold the object.
#[inline(never)]
pub(super) fn try_unlock<C: Convention + Default>(machine: &mut Machine, method: &Prologue, object: Ref) -> bool {
    let stack = &machine.threads.stack;
    let found = C::default().monitors(stack, method).held(stack).rfind(|&at| stack.get(at) as u32 == object.0);
    let Some(word) = found else { return false };
    release(machine, word);
    true
}

/// Unlocks a synchronized method's object. Returns false if the frame holds more or fewer locks than `expected`.
#[inline(never)]
pub(super) fn try_unlock_method<C: Convention + Default>(
    machine: &mut Machine,
    method: &Prologue,
    expected: u32,
) -> bool {
    let stack = &machine.threads.stack;
    let mut held = C::default().monitors(stack, method).held(stack);
    let (first, second) = (held.next(), held.next());
    drop(held);
    let is_balanced = second.is_none() && u32::from(first.is_some()) == expected;
    if is_balanced && let Some(word) = first {
        release(machine, word);
    }
    is_balanced
}

/// Unlocks all that the youngest frame holds, the newest first.
pub(super) fn release_all(machine: &mut Machine) {
    for word in machine.held_monitors().into_iter().rev() {
        release(machine, word);
    }
}

#[inline]
fn release(machine: &mut Machine, word: Addr) {
    let object = Ref(machine.threads.stack.get(word) as u32);
    machine.threads.stack.set(word, 0);
    // The frame's list is the proof that the thread holds the lock, so this cannot fail.
    let _ = machine.runtime.monitor_exit(machine.threads.running(), object);
}
