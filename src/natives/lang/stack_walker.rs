//! `StackWalker`, which takes frames in batches.
//!
//! The frames beneath a walk cannot change while it lasts, so all are listed when it starts. The list, with the
//! position of the next batch at its head, lies in the element of the walker's buffer that is reserved for the VM.

use super::throwable::{Entry, describe, is_hidden, new_entry_array};
use crate::engine::{Native, NativeCall, NativeTable};
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, Interrupt, Pragmas, Resume, Runtime, VM_WORD};

const WALKER: &str = "java/lang/StackStreamFactory$AbstractStackWalker";
/// Bits of a walk's mode.
const CLASS_INFO_ONLY: i32 = 0x2;
const SHOW_HIDDEN_FRAMES: i32 = 0x20;
/// Bits of a frame's flags, besides the method's modifiers.
const CALLER_SENSITIVE: i32 = 0x10_0000;
const HIDDEN_MEMBER: i32 = 0x40_0000;

pub(super) fn register(table: &mut NativeTable) {
    table.add("java/lang/StackStreamFactory", [("checkStackWalkModes", Native::leaf(|_| Ok(true.into())))]);
    table.add(
        WALKER,
        [
            ("callStackWalk", Native::ordinary(walk)),
            ("fetchStackFrames(IJIII[Ljava/lang/Object;)I", Native::ordinary(fetch)),
        ],
    );
    // `fill` has already set the name and the type.
    table.add("java/lang/StackFrameInfo", [("expandStackFrameInfo", Native::nothing())]);
    table.add("java/lang/StackTraceElement", [("initStackTraceElement", Native::leaf(init_element))]);
}

fn walk(call: &mut NativeCall) -> Attempt<Value> {
    let consume = call.runtime.library_method(WALKER, "doStackWalk", "(JIIII)Ljava/lang/Object;")?;
    let (mode, skip, size, start, buffer) = (call.int(1), call.int(2), call.int(5), call.int(6), call.object(7)?);
    let runtime = &*call.runtime;
    let is_walker = |name: &str| name == "java/lang/StackWalker" || name.starts_with("java/lang/StackStreamFactory");
    let frames = call
        .whole_stack()
        .skip_while(|frame| is_walker(&runtime.classes.holder(frame.method).name))
        .skip(skip as usize);
    let shown = frames.filter(|frame| mode & SHOW_HIDDEN_FRAMES != 0 || !is_hidden(runtime, frame.method));
    let entries: Vec<_> = [Entry(1)].into_iter().chain(shown.map(Entry::of)).collect();
    let list = new_entry_array(call.runtime, &entries)?;
    call.runtime.heap.set_element_ref(buffer, 0, list);
    let count = fill(call.runtime, mode, buffer, start, size)?;
    let arguments =
        vec![call.arguments[0], 1i64.into(), skip.into(), count.into(), start.into(), (start + count).into()];
    Err(Interrupt::call(consume, arguments, Vec::new(), Resume::Return))
}

fn fetch(call: &mut NativeCall) -> Attempt<Value> {
    let (mode, size, start, buffer) = (call.int(1), call.int(4), call.int(5), call.object(6)?);
    Ok(fill(call.runtime, mode, buffer, start, size)?.into())
}

/// Describes the next frames in `buffer[start..size]`, and returns how many there were.
fn fill(runtime: &mut Runtime, mode: i32, buffer: Ref, start: i32, size: i32) -> Attempt<i32> {
    let member_class = runtime.boot_class("java/lang/invoke/ResolvedMethodName")?;
    let list = runtime.heap.element_ref(buffer, 0);
    let next = runtime.heap.element::<u64>(list, 0) as u32;
    let count = (runtime.heap.length(list) - next).min((size - start) as u32);
    for index in 0..count {
        let entry = Entry(runtime.heap.element(list, next + index));
        let (frame, method) = (runtime.heap.element_ref(buffer, start as u32 + index), entry.method());
        let mut owner = runtime.mirror(runtime.classes.method(method).class);
        if mode & CLASS_INFO_ONLY == 0 {
            let member = runtime.new_object(member_class)?;
            runtime.set_named(member, "vmholder", owner);
            runtime.heap.set_field(member, VM_WORD, entry.0);
            owner = member;
            let info = runtime.classes.method_info(method);
            for (field, text) in [("name", info.name.clone()), ("type", info.descriptor.clone())] {
                let text = runtime.intern(&text)?;
                runtime.set_named(frame, field, text);
            }
            runtime.set_named(frame, "bci", entry.bci() as i32);
        }
        let mut flags =
            runtime.get_named(frame, "flags").int() | i32::from(runtime.classes.method(method).flags.bits());
        flags |= if runtime.classes.pragmas(method).contains(Pragmas::CALLER_SENSITIVE) { CALLER_SENSITIVE } else { 0 };
        flags |= if is_hidden(runtime, method) { HIDDEN_MEMBER } else { 0 };
        runtime.set_named(frame, "flags", flags);
        runtime.set_named(frame, "classOrMemberName", owner);
    }
    runtime.heap.set_element(list, 0, u64::from(next + count));
    Ok(count as i32)
}

fn init_element(call: &mut NativeCall) -> Attempt<Value> {
    let (element, frame) = (call.object(0)?, call.object(1)?);
    let member = call.runtime.named_ref(frame, "classOrMemberName").ok_or_else(Interrupt::null_pointer)?;
    describe(call, element, Entry(call.runtime.heap.field(member, VM_WORD)))?;
    Ok(Value::VOID)
}
