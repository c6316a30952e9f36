//! Where a seeded schedule has switched threads just before an access, and what became of that field meanwhile.
//!
//! A thread that stands before an access does nothing until it makes it. So if the field has changed by the time that
//! the thread is back, no lock, `join` or other synchronisation lies between another thread's write and this access.
//! That is what it means for the two to race.

use super::variables::show_value;
use crate::classfile::{self, CpIndex, FieldType, Kind, Op};
use crate::engine::code::{JavaFrame, is_interpreted};
use crate::engine::executing::Machine;
use crate::engine::tiers::CompiledFrame;
use crate::frames::Words;
use crate::heap::Value;
use crate::heap::layout::ELEMENTS_OFFSET;
use serde::Serialize;

/// One access in the code, as reached from one line of the program, and all the switches before it.
#[derive(Clone)]
pub struct SwitchTally {
    pub at: JavaFrame,
    /// The innermost activation that is the program's own.
    pub own: Option<JavaFrame>,
    pub writes: bool,
    /// The field's constant in the pool of the method's class. An element has none.
    pub field: Option<CpIndex>,
    pub is_volatile: bool,
    pub switches: u64,
    /// After how many of them the thread found another value there.
    pub changes: u64,
    /// The first such switch, or else the first of all from which the thread came back.
    pub example: Option<SwitchExample>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[non_exhaustive]
pub struct SwitchExample {
    pub thread: String,
    pub thread_id: u64,
    pub compiled: bool,
    /// The run's cost when the thread was switched out, and when it came back.
    pub left: u64,
    pub back: u64,
    /// The index, if it is an array's element.
    pub index: Option<i32>,
    /// What was there at those two moments.
    pub before: String,
    pub after: String,
    /// What the thread then writes, if it does.
    pub written: Option<String>,
}

/// The method and bci of a tally's `at` and `own`.
type Key = [u32; 4];

/// A thread that has been switched out before an access.
#[derive(Clone, Copy)]
struct Absence {
    key: Key,
    since: u64,
    collections: u64,
    content: Value,
}

#[derive(Clone, Default)]
pub struct SwitchLog {
    /// How often one thread has followed another, for any reason.
    pub switches: u64,
    /// In the order of their keys.
    pub tallies: Vec<SwitchTally>,
    /// By thread.
    absences: Vec<Option<Absence>>,
}

/// What the running thread is about to read or write.
struct Target {
    stored: FieldType,
    content: Value,
    index: Option<i32>,
    is_volatile: bool,
    written: Option<Value>,
}

impl SwitchTally {
    fn key(&self) -> Key {
        key(self.at, self.own)
    }
}

fn key(at: JavaFrame, own: Option<JavaFrame>) -> Key {
    let own = own.unwrap_or(at);
    [own.method.raw(), own.bci, at.method.raw(), at.bci]
}

impl SwitchLog {
    /// The running thread is about to give way to another.
    pub fn leave(&mut self, machine: &mut Machine) {
        self.switches += 1;
        let thread = machine.threads.running();
        // One that waits for a class's initialiser stands before an access too, but is not there by chance.
        if !machine.is_before_access() || !machine.runtime.threads.can_run(thread) {
            return;
        }
        let Some((at, bytecode)) = next_bytecode(machine) else { return };
        let is_own = |frame: &JavaFrame| !machine.runtime.classes.holder(frame.method).is_jdk();
        let own = machine.threads.java_frames(machine.code, thread).find(is_own);
        let key = key(at, own);
        let index = self.tallies.binary_search_by_key(&key, SwitchTally::key).unwrap_or_else(|index| {
            let (writes, field) = match bytecode.op {
                Op::GetField(field, _) | Op::GetStatic(field, _) => (false, Some(field)),
                Op::PutField(field, _) | Op::PutStatic(field, _) => (true, Some(field)),
                ref op => (matches!(op, Op::ArrayStore(_)), None),
            };
            let tally =
                SwitchTally { at, own, writes, field, is_volatile: false, switches: 0, changes: 0, example: None };
            self.tallies.insert(index, tally);
            index
        });
        self.tallies[index].switches += 1;
        let Some(Target { content, is_volatile, .. }) = target(machine, at, &bytecode) else { return };
        self.tallies[index].is_volatile = is_volatile;
        self.absences.resize(self.absences.len().max(thread.index() + 1), None);
        self.absences[thread.index()] =
            Some(Absence { key, since: machine.runtime.steps, collections: collections(machine), content });
    }

    /// The running thread has just been switched in.
    pub fn arrive(&mut self, machine: &mut Machine) -> Option<()> {
        let thread = machine.threads.running();
        let absence = self.absences.get_mut(thread.index())?.take()?;
        let (at, bytecode) = next_bytecode(machine)?;
        let Target { stored, content, index, written, .. } = target(machine, at, &bytecode)?;
        // A collection moves objects, so a reference that differs after one proves nothing.
        if stored == FieldType::Reference && collections(machine) != absence.collections {
            return None;
        }
        let found = self.tallies.binary_search_by_key(&absence.key, SwitchTally::key).ok()?;
        let (tally, has_changed, runtime) =
            (&mut self.tallies[found], content.0 != absence.content.0, &*machine.runtime);
        tally.changes += u64::from(has_changed);
        if tally.example.is_none() || has_changed && tally.changes == 1 {
            let show = |value: Value| match stored {
                FieldType::Boolean => (value.int() & 1 == 1).to_string(),
                _ => show_value(runtime, stored.kind(), value),
            };
            tally.example = Some(SwitchExample {
                thread: runtime.thread_name(thread),
                thread_id: runtime.java_thread_id(thread),
                compiled: at.compiled,
                left: absence.since,
                back: runtime.steps,
                index,
                before: show(absence.content),
                after: show(content),
                written: written.map(show),
            });
        }
        Some(())
    }
}

fn collections(machine: &mut Machine) -> u64 {
    [true, false].map(|young| machine.runtime.heap.statistics().generation(young).collections).iter().sum()
}

fn next_bytecode(machine: &Machine) -> Option<(JavaFrame, classfile::Instruction)> {
    let (at, classes) = (*machine.here()?.activations().first()?, &machine.runtime.classes);
    let pool = &classes.file(classes.method(at.method).class).pool;
    Some((at, classfile::decode_at(classes.code(at.method)?, pool, at.bci).ok()?))
}

/// The bytecode's operand that starts `offset` words above its first.
fn operand(machine: &Machine, bytecode: &classfile::Instruction, offset: u16, kind: Kind) -> Option<Value> {
    if is_interpreted(machine.pc()) {
        let (decoded, point) = machine.interpreting();
        let address = machine.address_of(decoded.layout.operand(point.depth_beneath() + offset, kind));
        return Some(machine.convention().to_value(kind, machine.threads.stack.get(address)));
    }
    let frame = CompiledFrame::youngest(machine);
    let operands = &frame.states().pop()?.operands;
    let value = operands[operands.len() - usize::from(bytecode.pops) + usize::from(offset)]?;
    Some(frame.read(machine, value).0)
}

/// `None` if the access is going to throw, or has yet to load or initialise a class.
fn target(machine: &Machine, at: JavaFrame, bytecode: &classfile::Instruction) -> Option<Target> {
    let runtime = &*machine.runtime;
    let operand = |offset, kind| operand(machine, bytecode, offset, kind);
    let object = || operand(0, Kind::Reference)?.reference().non_null();
    let writes = bytecode.pushes.is_none();
    let (stored, address, index, is_volatile) = match bytecode.op {
        Op::GetField(field, stored) | Op::PutField(field, stored) => {
            let field = runtime.classes.field(runtime.resolved_field(at.method, field, false, writes)?);
            (stored, object()?.at(field.offset), None, field.flags.is_volatile())
        }
        Op::GetStatic(field, stored) | Op::PutStatic(field, stored) => {
            let field = runtime.classes.field(runtime.resolved_field(at.method, field, true, writes)?);
            let address = runtime.classes[field.class].is_initialized().then_some(field.offset)?;
            (stored, address, None, field.flags.is_volatile())
        }
        Op::ArrayLoad(stored) | Op::ArrayStore(stored) => {
            let (array, index) = (object()?, operand(1, Kind::Int)?.int());
            let position = Some(index as u32).filter(|&position| position < runtime.heap.length(array))?;
            (stored, array.at(ELEMENTS_OFFSET + position * stored.size()), Some(index), false)
        }
        _ => return None,
    };
    let kind = stored.kind();
    let written = writes.then(|| operand(bytecode.pops - kind.slots(), kind)).flatten();
    Some(Target { stored, content: runtime.heap.load(stored, address), index, is_volatile, written })
}
