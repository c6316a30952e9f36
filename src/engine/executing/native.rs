//! How the engine calls code written in Rust: native methods, and intrinsics that stand in for bytecode.
//!
//! An ordinary native gets a frame like any other method, so it shows in stack traces and its arguments are roots.
//! It may return any [`Interrupt`], and is then run again from its start. A *leaf* is tried first with no frame at
//! all, even from compiled code. If it cannot finish that way, it is simply called again the ordinary way.
//!
//! A call has a fixed price. A native whose work grows with its input must [charge](NativeCall::charge) for it, or a
//! step limit would not limit time. `natives/accounts.txt` says of each native how its work is paid for.

use crate::engine::code::{Code, JavaFrame};
use crate::engine::threads::Threads;
use crate::engine::threads::meter::BYTES_PER_STEP;
use crate::heap::{Ref, Value};
use crate::host::Host;
use crate::runtime::{Attempt, Interrupt, MethodId, NativeState, Runtime, ThreadId};
use rustc_hash::FxHashMap;
use std::cell::Cell;

/// The fixed price of a call covers this much work, on a name or a short list.
const ORDINARY_WORK: usize = 2048;
/// Walking past a frame costs about as much as copying this many bytes.
const FRAME_WORK: usize = 256;

/// The body of a native. A `void` one returns [`Value::VOID`].
pub type NativeFn = fn(&mut NativeCall) -> Attempt<Value>;

#[derive(Clone, Copy, Debug)]
pub struct Native {
    pub(super) body: NativeFn,
    pub(super) is_leaf: bool,
}

impl Native {
    pub const fn ordinary(body: NativeFn) -> Native {
        Native { body, is_leaf: false }
    }

    /// A native that does not block, change the stack, define a class or retarget a call site, and that has had no
    /// effect if it returns an error. It may allocate.
    pub const fn leaf(body: NativeFn) -> Native {
        Native { body, is_leaf: true }
    }

    /// A leaf for a method that has bytecode. If it returns any error, such as [`NativeCall::decline`], the bytecode
    /// runs.
    pub const fn intrinsic(body: NativeFn) -> Native {
        Native::leaf(body)
    }

    /// A native that does nothing, and returns zero, false or null.
    pub const fn nothing() -> Native {
        Native::leaf(|_| Ok(Value::VOID))
    }
}

/// Names an entry of the [`NativeTable`].
pub(super) type NativeId = u16;

/// Every native and intrinsic, by the name of a class of the class library.
#[derive(Debug, Default)]
pub struct NativeTable {
    natives: Vec<Native>,
    classes: FxHashMap<&'static str, Vec<(&'static str, NativeId)>>,
    /// Says which feature is missing, given the class and the name of a native that is not in the table.
    pub explain_missing: Option<fn(&str, &str) -> String>,
}

impl NativeTable {
    /// Adds methods of a class such as `java/lang/Object`. Each is spelt `wait0(J)V`, or just `wait0` for all
    /// overloads.
    pub fn add(&mut self, class: &'static str, methods: impl IntoIterator<Item = (&'static str, Native)>) {
        for (method, native) in methods {
            self.classes.entry(class).or_default().push((method, self.natives.len() as NativeId));
            self.natives.push(native);
        }
    }

    pub fn find(&self, class: &str, name: &str, descriptor: &str) -> Option<NativeId> {
        let matches =
            |spelling: &str| spelling.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest == descriptor);
        self.classes.get(class)?.iter().find(|(spelling, _)| matches(spelling)).map(|&(_, id)| id)
    }

    pub(super) fn of(&self, runtime: &Runtime, method: MethodId) -> Option<NativeId> {
        let (holder, info) = (runtime.classes.holder(method), runtime.classes.method_info(method));
        holder.is_jdk().then(|| self.find(&holder.name, &info.name, &info.descriptor)).flatten()
    }

    /// Each class, with how its methods were spelt.
    #[cfg(test)]
    pub fn spellings(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.classes.iter().flat_map(|(&class, methods)| methods.iter().map(move |&(method, _)| (class, method)))
    }

    /// Whether calls of the method go to Rust, with no frame.
    pub fn is_leaf(&self, runtime: &Runtime, method: MethodId) -> bool {
        self.of(runtime, method).is_some_and(|id| self.get(id).is_leaf)
    }

    pub(super) fn get(&self, id: NativeId) -> Native {
        self.natives[usize::from(id)]
    }
}

/// What a native wants done once it has returned. It can read the stacks, but not change them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Requests {
    pub collect: bool,
    pub give_way: bool,
    pub deoptimize: bool,
}

/// What a native works with.
pub struct NativeCall<'a> {
    pub runtime: &'a mut Runtime,
    pub host: &'a mut dyn Host,
    pub thread: ThreadId,
    pub method: MethodId,
    /// One for each parameter, the receiver first. A long or a double is one value.
    pub arguments: &'a [Value],
    /// Set if the native has made an upcall with `Resume::Native`, which has now ended.
    pub resumed: Option<NativeState>,
    /// False while a leaf is being tried.
    pub has_frame: bool,
    pub(super) code: &'a Code,
    pub(super) threads: &'a Threads,
    pub(super) requests: Requests,
    /// In bytes. It is paid for once, by the try that counts.
    pub(super) work: Cell<u64>,
}

impl NativeCall<'_> {
    #[inline]
    pub fn int(&self, index: usize) -> i32 {
        self.arguments[index].int()
    }

    #[inline]
    pub fn long(&self, index: usize) -> i64 {
        self.arguments[index].long()
    }

    #[inline]
    pub fn float(&self, index: usize) -> f32 {
        self.arguments[index].float()
    }

    #[inline]
    pub fn double(&self, index: usize) -> f64 {
        self.arguments[index].double()
    }

    #[inline]
    pub fn boolean(&self, index: usize) -> bool {
        self.arguments[index].boolean()
    }

    /// A reference argument, which may be null.
    #[inline]
    pub fn reference(&self, index: usize) -> Ref {
        self.arguments[index].reference()
    }

    /// A reference argument, or a `NullPointerException`.
    #[inline]
    pub fn object(&self, index: usize) -> Attempt<Ref> {
        self.reference(index).non_null().ok_or_else(Interrupt::null_pointer)
    }

    #[inline]
    pub fn this(&self) -> Ref {
        self.reference(0)
    }

    /// The text of a `String` that is not null, which is charged for if it is long.
    pub fn string(&self, string: Ref) -> String {
        let text = self.runtime.string(string);
        self.charge_excess(text.len());
        text
    }

    /// Adds the cost of going through so many bytes.
    #[inline]
    pub fn charge(&self, bytes: usize) {
        self.charge_each(bytes, 1);
    }

    /// Adds a price from the price list.
    #[inline]
    pub fn charge_steps(&self, steps: u32) {
        self.charge_each(steps as usize, BYTES_PER_STEP as usize);
    }

    /// Adds the cost of so many items, each of which is as much work as copying `bytes`.
    #[inline]
    pub fn charge_each(&self, items: usize, bytes: usize) {
        self.work.set(self.work.get() + items as u64 * bytes as u64);
    }

    /// Charges for work that is nearly always small, as far as it is more than the call's fixed price covers.
    #[inline]
    pub fn charge_excess(&self, bytes: usize) {
        self.charge(bytes.saturating_sub(ORDINARY_WORK));
    }

    /// How an intrinsic leaves a case to the bytecode.
    pub fn decline<T>(&self) -> Attempt<T> {
        Err(Interrupt::Block)
    }

    /// The activations of a thread, innermost first, inlined ones included. On the calling thread, the first is the
    /// native's own, if it has a frame. A walk that goes far is charged for.
    pub fn stack_of(&self, thread: ThreadId) -> impl Iterator<Item = JavaFrame> {
        /// A look for a caller ends within this many.
        const NEAR: usize = 32;
        self.threads.java_frames(self.code, thread).enumerate().map(|(depth, frame)| {
            self.charge(if depth < NEAR { 0 } else { FRAME_WORK });
            frame
        })
    }

    /// The activations of the calling thread, each of which is charged for.
    pub fn whole_stack(&self) -> impl Iterator<Item = JavaFrame> {
        self.threads.java_frames(self.code, self.thread).inspect(|_| self.charge(FRAME_WORK))
    }

    pub fn stack(&self) -> impl Iterator<Item = JavaFrame> {
        self.stack_of(self.thread)
    }

    /// The activations of a thread, each with the objects that it has locked, and each charged for. Not for leaves.
    pub fn locked_objects(&self, thread: ThreadId) -> Vec<(JavaFrame, Vec<Ref>)> {
        let activations = self.threads.locked_objects(self.code, &self.runtime.heap, thread);
        self.charge_each(activations.len(), FRAME_WORK);
        activations
    }

    /// Collects the whole heap as soon as this native has returned. Not for leaves.
    pub fn collect_afterwards(&mut self) {
        self.requests.collect = true;
    }

    /// Collects as [`Self::collect_afterwards`] does, and then lets the other threads run.
    pub fn collect_and_yield_afterwards(&mut self) {
        self.collect_afterwards();
        self.give_way();
    }

    /// Has the thread's turn run out when the native returns.
    pub fn give_way(&mut self) {
        self.requests.give_way = true;
    }

    /// Marks every compiled frame of this thread for deoptimisation, at the price of a walk. Not for leaves.
    pub fn deoptimize_frames(&mut self) {
        for _charged_for in self.stack() {}
        self.requests.deoptimize = true;
    }
}
