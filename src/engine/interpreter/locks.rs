//! Locking in an interpreted frame. The object's header says which thread holds it, and the frame lists what it holds,
//! so that an exception can unlock it all.

use crate::engine::Machine;
use crate::engine::run::Next;
use crate::frames::{Addr, Convention, Prologue, Words};
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, Halt, Interrupt, MethodId};

pub(super) fn unbalanced() -> Interrupt {
    Interrupt::throw("java/lang/IllegalMonitorStateException", "current thread is not owner")
}

impl Machine<'_> {
    pub(super) fn class_lock(&self, method: MethodId) -> Ref {
        self.runtime.mirror(self.runtime.classes.method(method).class)
    }

    /// Locks an object, or for null the method's class, unless that means waiting.
    #[inline(never)]
    pub(super) fn try_lock<C: Convention + Default>(&mut self, method: &Prologue, object: Ref, depth: u16) -> bool {
        let object = object.non_null().unwrap_or_else(|| self.class_lock(MethodId::from_raw(method.id)));
        let Some(word) = C::default().free_monitor(&mut self.engine.stack, method, depth) else { return false };
        let locked = self.runtime.monitors.try_enter(&mut self.runtime.heap, self.engine.thread, object);
        self.engine.stack.set(word, if locked { object.0.into() } else { 0 });
        locked
    }

    pub(super) fn lock(&mut self, object: Ref) -> Attempt<Next> {
        let (convention, engine) = (self.engine.convention(), &mut *self.engine);
        let decoded = engine.decodings.at(engine.stack.pc());
        let depth = decoded.point(engine.stack.pc()).depth;
        let too_many =
            || Interrupt::halt(Halt::Unsupported("a method that takes locks in a loop and keeps them".into()));
        let word = convention.free_monitor(&mut engine.stack, &decoded.layout.prologue, depth).ok_or_else(too_many)?;
        self.runtime.monitor_enter(engine.thread, object)?;
        engine.stack.set(word, object.0.into());
        Ok(Next::Return(None, Value::VOID))
    }

    /// The answer is false if the frame does not hold the object.
    #[inline(never)]
    pub(super) fn try_unlock<C: Convention + Default>(&mut self, method: &Prologue, object: Ref) -> bool {
        let stack = &self.engine.stack;
        let word = C::default().monitors(stack, method).held(stack).rfind(|&at| stack.get(at) as u32 == object.0);
        word.inspect(|&word| self.release(word)).is_some()
    }

    /// Unlocks a synchronized method's object. The answer is false if the frame holds more or less than `expected`.
    #[inline(never)]
    pub(super) fn try_unlock_method<C: Convention + Default>(&mut self, method: &Prologue, expected: i32) -> bool {
        let stack = &self.engine.stack;
        let mut held = C::default().monitors(stack, method).held(stack);
        let (first, second) = (held.next(), held.next());
        drop(held);
        let balanced = second.is_none() && i32::from(first.is_some()) == expected;
        first.filter(|_| balanced).inspect(|&word| self.release(word));
        balanced
    }

    /// Unlocks all that the youngest frame holds, the newest first.
    pub(in crate::engine) fn release_monitors(&mut self) {
        self.engine.held_monitors().into_iter().rev().for_each(|word| self.release(word));
    }

    #[inline]
    fn release(&mut self, word: Addr) {
        let object = Ref(self.engine.stack.get(word) as u32);
        self.engine.stack.set(word, 0);
        // The frame's list is the proof that the thread holds the lock, so this cannot fail.
        let _ = self.runtime.monitor_exit(self.engine.thread, object);
    }
}
