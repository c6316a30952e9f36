//! On-stack replacement: a frame that is in the middle of a hot loop is swapped for a compiled one.
//!
//! ```text
//!            before                     while it is read                    after
//!   +----------------------+       +----------------------+       +------------------------+
//!   | the caller           |       | the caller           |       | the caller             |
//!   +----------------------+       +----------------------+       +------------------------+
//!   | sum, interpreted,    |       | sum, interpreted     |       | sum, compiled to start |
//!   | at a back edge       |       +----------------------+       | at the loop's header   |
//!   |   i      in R16      |       | a yieldpoint method  |       |                        |
//!   |   total  in R17      |       |   saved R16 ---------+------>|   i      in a register |
//!   +----------------------+       |   saved R17 ---------+------>|   total  in spill 0    |
//!                                  +----------------------+       +------------------------+
//! ```
//!
//! The steps are to **read** the live locals and locks, to pop the frame, and to **rebuild** it as a compiled one.
//!
//! The middle picture is needed only where locals live in callee-saved registers. The VM cannot just read those, for
//! its own code would be using them. So, as in Jikes RVM, the frame calls a *yieldpoint method* that saves them all,
//! and they are read from its save area. They are bare words then, which the collector would not update, so collection
//! is disabled.
//!
//! RVM-613 was a sanity check in that window: "does the yieldpoint method have `@BaselineSaveLSRegisters`?", asked
//! through reflection. Here the question is a bit test, unless `--bug osr-annotation-gc` puts the reflection back.
//! That allocates, which does no harm until the young generation happens to fill up inside the window.

use super::live_values::{Found, FrameSlot, LiveValue};
use super::observer::Observer;
use super::policy::TierPolicy;
use crate::classfile::Kind;
use crate::compiler::EntryValue;
use crate::compiler::ir::Graph;
use crate::engine::code::compiled::CodeId;
use crate::engine::code::interpreted::Instruction;
use crate::engine::code::{ProgramPoint, is_interpreted};
use crate::engine::executing::{Machine, calls, interpreter, stepper};
use crate::engine::threads::Next;
use crate::frames::{Call, Caller, Pc, Words};
use crate::runtime::{Attempt, Halt, Interrupt, MethodId, Pragmas, Resume, Runtime, Upcall};

const YIELDPOINTS: &str = "siphon/internal/Yieldpoints";
/// The fixed price of changing a frame over.
const OSR_COST: u32 = 200;

pub fn yieldpoint_method(runtime: &mut Runtime) -> Attempt<MethodId> {
    runtime.library_method(YIELDPOINTS, "yieldpointFromBackedge", "(I)V")
}

/// The youngest frame stands at a back edge, and `code` has an entry there.
pub fn begin(machine: &mut Machine, policy: &TierPolicy, observer: &mut impl Observer, code: CodeId) -> Attempt<Next> {
    observer.osr_begins(machine);
    if machine.convention().keeps_locals_in_registers() {
        call_yieldpoint(machine, policy)?;
        if machine.options.osr_annotation_bug {
            let method = machine.runtime.library_method(YIELDPOINTS, "savesAllRegisters", "()Z")?;
            let question = Upcall { method, arguments: Vec::new(), keep: Vec::new(), resume: Resume::Retry };
            return Ok(calls::begin_upcall(machine, question, Next::Replace(code)));
        }
    }
    replace(machine, observer, code)
}

/// Pushes the yieldpoint method's frame, whose prologue saves the registers, and disables collection.
fn call_yieldpoint(machine: &mut Machine, policy: &TierPolicy) -> Attempt<()> {
    let method = yieldpoint_method(machine.runtime)?;
    policy.prepare(machine, method)?;
    let (decoded, (caller, return_to)) = (machine.code.interpreted.fused(method), calls::as_caller(machine, 0));
    // Its argument says which frame is to be replaced.
    let values = &[(machine.threads.stack_pointer().0 as i32).into()];
    let call = Call { caller, return_to, kinds: &[Kind::Int], values };
    machine.convention().enter_interpreted(&mut machine.threads.stack, &decoded.layout, &call);
    machine.park_at(decoded.entry());
    machine.runtime.threads.disable_collection(machine.threads.running());
    Ok(())
}

/// Replaces the frame. Any yieldpoint method has been called.
pub fn replace(machine: &mut Machine, observer: &mut impl Observer, code: CodeId) -> Attempt<Next> {
    let through_yieldpoint = machine.convention().keeps_locals_in_registers();
    let values = read(machine, code, through_yieldpoint)?;
    observer.osr_has_read(machine, through_yieldpoint);
    if through_yieldpoint {
        machine.pop_frame();
    }
    let site = machine.here().expect("the loop's frame is the youngest again").activations()[0];
    // Only the bug can have broken the code's assumptions by now, by loading a class on the way.
    let is_broken = machine.code.compiled[code].why_broken().is_some();
    if !is_broken {
        rebuild(machine, code, &values);
    }
    // The values are in a frame again, where the collector can find them.
    if through_yieldpoint {
        machine.runtime.threads.enable_collection(machine.threads.running());
    }
    if is_broken {
        return Ok(interpreter::take_back_edge(machine));
    }
    observer.osr_ends(machine, code, site, &values);
    observer.check_frames(machine, 2)?;
    Ok(Next::Run)
}

/// Finds the value of each parameter of the code's entry block.
fn read(machine: &mut Machine, code: CodeId, through_yieldpoint: bool) -> Attempt<Vec<LiveValue>> {
    let youngest = machine.interpreting().0.method;
    // While this token stands for the runtime, allocating or loading a class would not even compile.
    let runtime = machine.runtime.disable_collection(machine.threads.running());
    if through_yieldpoint && !runtime.classes.pragmas(youngest).contains(Pragmas::SAVE_LS_REGISTERS) {
        return Err(Interrupt::halt(Halt::Broken("the yieldpoint method does not save all registers".into())));
    }
    // The walk keeps track of where each frame's registers have been saved.
    let mut walk = machine.threads.walk_running(machine.code);
    let Some(ProgramPoint::Interpreted { decoded, .. }) = walk.nth(through_yieldpoint.into()) else {
        unreachable!("only an interpreted frame takes a back edge")
    };
    let monitors: Vec<_> = walk.held_monitors(&decoded.layout).collect();
    let compilation = &machine.code.compiled[code].compilation;
    let mut values = Vec::new();
    for (&wanted, &parameter) in compilation.entry.iter().zip(&compilation.graph.blocks[Graph::ENTRY].parameters) {
        let kind = compilation.graph.kind(parameter);
        let (slot, at) = match wanted {
            EntryValue::Local(index) => {
                let local = decoded.layout.local(index, kind);
                (FrameSlot::Local(index), walk.convention.slot_address(walk.stack, &walk.frame, local))
            }
            EntryValue::Monitor(index) => (FrameSlot::Monitor(index), monitors[usize::from(index)]),
        };
        let value = walk.convention.to_value(kind, walk.stack.get(at));
        values.push(LiveValue { slot, kind, value, found: Found::At(at) });
    }
    Ok(values)
}

/// Pops the interpreted frame, and pushes a compiled one that inherits its return address.
fn rebuild(machine: &mut Machine, code: CodeId, values: &[LiveValue]) {
    machine.pop_frame();
    let caller = machine.pc();
    let return_to = if is_interpreted(caller) && caller != Pc::NONE { Instruction::after(caller) } else { caller };
    // The values are handed over off the stack, like HotSpot's OSR buffer, so this is a call with no arguments.
    let call = Call { caller: Caller::Compiled, return_to, kinds: &[], values: &[] };
    machine.convention().enter_compiled(&mut machine.threads.stack, &machine.code.compiled[code].layout, &call);
    stepper::place_parameters(machine, code, values.iter().map(|live| live.value).collect());
    machine.charge(OSR_COST);
}
