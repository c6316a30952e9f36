//! Stack traces: `Throwable`, `StackTraceElement`, and those that `Thread` takes of other threads.
//!
//! A throwable keeps its trace as a `long[]` of methods and bytecode indices. Names and lines are looked up only if
//! the program asks, which for most exceptions it never does.

use crate::classfile::{Bci, null_pointer_message};
use crate::engine::{JavaFrame, Native, NativeCall, NativeTable};
use crate::heap::{Ref, Value};
use crate::runtime::{Attempt, MethodId, Pragmas, Runtime};
use smallvec::SmallVec;

/// HotSpot's `MaxJavaStackTraceDepth`.
const MAX_DEPTH: usize = 1024;
const NO_LINE: i32 = -1;
const NATIVE_LINE: i32 = -2;

pub(super) fn register(table: &mut NativeTable) {
    table.add("java/lang/Throwable", [("fillInStackTrace(I)Ljava/lang/Throwable;", Native::leaf(fill_in))]);
    table.add("java/lang/NullPointerException", [("getExtendedNPEMessage", Native::leaf(explain_null))]);
    table.add("java/lang/StackTraceElement", [("initStackTraceElements", Native::leaf(init_elements))]);
    table.add(
        "java/lang/Thread",
        [("getStackTrace0", Native::ordinary(thread_trace)), ("dumpThreads", Native::ordinary(dump_threads))],
    );
}

/// One activation, as a word of a `long[]`.
#[derive(Clone, Copy)]
pub(super) struct Entry(pub u64);

impl Entry {
    pub fn of(frame: JavaFrame) -> Entry {
        Entry(u64::from(frame.method.raw()) << 32 | u64::from(frame.bci))
    }

    pub fn method(self) -> MethodId {
        MethodId::from_raw((self.0 >> 32) as u32)
    }

    pub fn bci(self) -> Bci {
        self.0 as Bci
    }
}

pub(super) fn new_entry_array(runtime: &mut Runtime, entries: &[Entry]) -> Attempt<Ref> {
    runtime.new_long_array(entries.iter().map(|entry| entry.0))
}

/// Whether a method is plumbing that traces leave out, such as a lambda's class or a method handle's form.
pub fn is_hidden(runtime: &Runtime, method: MethodId) -> bool {
    runtime.classes.holder(method).hidden || runtime.classes.pragmas(method).contains(Pragmas::HIDDEN)
}

fn fill_in(call: &mut NativeCall) -> Attempt<Value> {
    let (runtime, throwable) = (&*call.runtime, call.this());
    let is_own = |frame: &JavaFrame, name: &str| {
        *runtime.classes.method_info(frame.method).name == *name
            && runtime.is_instance(throwable, runtime.classes.method(frame.method).class)
    };
    let (mut entries, mut thrower) = (SmallVec::<[Entry; 32]>::new(), None);
    let mut skipping = ["fillInStackTrace", "<init>"].as_slice();
    for frame in call.whole_stack() {
        while skipping.first().is_some_and(|name| !is_own(&frame, name)) {
            skipping = &skipping[1..];
        }
        if skipping.is_empty() {
            thrower.get_or_insert(Entry::of(frame));
            if !is_hidden(runtime, frame.method) {
                entries.push(Entry::of(frame));
            }
        }
        if entries.len() == MAX_DEPTH {
            break;
        }
    }
    let depth = entries.len() as i32;
    // The frame that threw comes once more at the end, hidden or not, for `explain_null`.
    entries.extend(thrower);
    let backtrace = new_entry_array(call.runtime, &entries)?;
    call.charge_steps(call.runtime.prices.interpreted().stack_trace);
    let Runtime { heap, known, .. } = call.runtime;
    heap.set_field_ref(throwable, known.throwable_backtrace, backtrace);
    heap.set_field(throwable, known.throwable_depth, depth);
    Ok(throwable.into())
}

fn explain_null(call: &mut NativeCall) -> Attempt<Value> {
    let runtime = &*call.runtime;
    let message = runtime.named_ref(call.this(), "backtrace").and_then(|backtrace| {
        let thrower = Entry(runtime.heap.element(backtrace, runtime.heap.length(backtrace).checked_sub(1)?));
        let method = Some(thrower.method()).filter(|&method| !is_hidden(runtime, method))?;
        call.charge_excess(4 * runtime.classes.code(method)?.bytes.len());
        null_pointer_message(runtime.classes.method_file(method), runtime.classes.method_info(method), thrower.bci())
    });
    message.map_or(Ok(Value::NULL), |message| Ok(call.runtime.new_string(&message)?.into()))
}

fn init_elements(call: &mut NativeCall) -> Attempt<Value> {
    let (elements, backtrace) = (call.object(0)?, call.object(1)?);
    for (index, element) in (0..call.runtime.heap.length(backtrace)).zip(call.runtime.heap.element_refs(elements)) {
        let entry = Entry(call.runtime.heap.element(backtrace, index));
        describe(call, element, entry)?;
    }
    Ok(Value::VOID)
}

/// Fills in a `StackTraceElement`.
pub(super) fn describe(call: &mut NativeCall, element: Ref, entry: Entry) -> Attempt<()> {
    // A line table grows with its code.
    call.charge_excess(call.runtime.classes.code(entry.method()).map_or(0, |code| code.bytes.len()));
    let runtime = &mut *call.runtime;
    let (method, class) = (entry.method(), runtime.classes.method(entry.method()).class);
    let (file, module) = (runtime.classes.file(class).clone(), runtime.modules[runtime.classes[class].module].clone());
    let texts = [
        ("declaringClass", Some(&*runtime.classes.class_name(class))),
        ("methodName", Some(&*runtime.classes.method_info(method).name.clone())),
        ("fileName", file.source_file()),
        ("moduleName", module.name.as_deref()),
        ("moduleVersion", module.version.as_deref()),
    ]
    .map(|(field, text)| (field, text.map(str::to_owned)));
    for (field, text) in texts {
        let text = text.map_or(Ok(Ref::NULL), |text| runtime.intern(&text))?;
        runtime.set_named(element, field, text);
    }
    let loader = runtime.loader_object(runtime.classes[class].loader).non_null();
    let loader_name = loader.and_then(|loader| runtime.named_ref(loader, "name")).unwrap_or(Ref::NULL);
    let line = if runtime.classes.method(method).flags.is_native() {
        NATIVE_LINE
    } else {
        runtime.classes.line_at(method, entry.bci()).map_or(NO_LINE, |line| line as i32)
    };
    runtime.set_named(element, "classLoaderName", loader_name);
    runtime.set_named(element, "declaringClassObject", runtime.mirror(class));
    runtime.set_named(element, "lineNumber", line);
    Ok(())
}

/// The `StackTraceElement[]` of a `Thread`, or null if it is not alive.
fn trace_of(call: &mut NativeCall, thread: Ref, with_hidden: bool) -> Attempt<Ref> {
    let Some(thread) = call.runtime.threads.of_object(&call.runtime.heap, thread) else { return Ok(Ref::NULL) };
    let visible = call.stack_of(thread).filter(|frame| with_hidden || !is_hidden(call.runtime, frame.method));
    let frames: Vec<_> = visible.take(MAX_DEPTH).collect();
    stack_trace(call, frames.into_iter())
}

/// The `StackTraceElement[]` of these activations.
pub fn stack_trace(call: &mut NativeCall, frames: impl Iterator<Item = JavaFrame>) -> Attempt<Ref> {
    let class = call.runtime.initialized_boot_class(call.thread, "java/lang/StackTraceElement")?;
    let mut elements = Vec::new();
    for entry in frames.map(Entry::of) {
        let element = call.runtime.new_object(class)?;
        describe(call, element, entry)?;
        elements.push(element);
    }
    call.runtime.new_ref_array(class, &elements)
}

fn thread_trace(call: &mut NativeCall) -> Attempt<Value> {
    Ok(trace_of(call, call.this(), false)?.into())
}

fn dump_threads(call: &mut NativeCall) -> Attempt<Value> {
    let element = call.runtime.boot_class("java/lang/StackTraceElement")?;
    let threads = call.runtime.heap.element_refs(call.object(0)?);
    let traces = threads.into_iter().map(|thread| trace_of(call, thread, true)).collect::<Attempt<Vec<_>>>()?;
    let trace = call.runtime.array_of(element)?;
    Ok(call.runtime.new_ref_array(trace, &traces)?.into())
}

/// An exception with its causes and the top of their traces, for a report made when no more Java can be run.
pub fn describe_throwable(runtime: &Runtime, throwable: Ref) -> String {
    const FRAMES: u32 = 12;
    const CAUSES: usize = 5;
    let cause_of = |&throwable: &Ref| runtime.named_ref(throwable, "cause").filter(|&cause| cause != throwable);
    let describe = |throwable: Ref| {
        let mut text = runtime.classes.class_name(runtime.heap.class_of(throwable));
        text.extend(runtime.named_ref(throwable, "detailMessage").map(|it| format!(": {}", runtime.string(it))));
        for index in 0..FRAMES.min(runtime.get_named(throwable, "depth").int() as u32) {
            let entry = Entry(runtime.heap.element(runtime.get_named(throwable, "backtrace").reference(), index));
            let line = runtime.classes.line_at(entry.method(), entry.bci()).unwrap_or(0);
            text += &format!("\n\tat {}:{line}", runtime.classes.method_name(entry.method()));
        }
        text
    };
    std::iter::successors(Some(throwable), cause_of)
        .take(CAUSES)
        .map(describe)
        .collect::<Vec<_>>()
        .join("\nCaused by: ")
}
