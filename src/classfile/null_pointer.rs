//! Helpful `NullPointerException` messages (JEP 358): what failed, and which expression was null.
//!
//! Nothing is recorded when the exception is thrown. If someone asks for the message, the method's bytecode is run
//! symbolically to find which instruction pushed each operand, and the expression is read back from those.

use std::collections::BTreeMap;

use super::{
    Bci, ClassFile, Code, CpIndex, FieldType, Instruction, InvokeKind, Kind, MethodInfo, Op, Slot, decode, descriptor,
};

/// How many steps of an access path are spelt out, as in HotSpot.
const MAX_PATH: u32 = 5;
/// Indices can nest without end, so the whole expression has a limit too.
const MAX_PARTS: u32 = 200;
/// The most operands that the analysis keeps, over all instructions.
const MAX_OPERANDS: usize = 1_000_000;

/// The message for an exception raised at `bci`; `None` if that instruction cannot have raised one by itself.
pub fn null_pointer_message(class: &ClassFile, method: &MethodInfo, bci: Bci) -> Option<String> {
    let instructions = decode(method.code.as_ref()?, &class.pool).ok()?;
    let mut analysis = Analysis::of(class, method, &instructions)?;
    let failed = analysis.instruction(bci)?;
    let action = analysis.action(&failed.op)?;
    // Whatever the instruction, it is its deepest operand that may not be null.
    let depth = usize::from(failed.pops) - 1;
    let is_result = analysis.source(bci, depth).is_some_and(|source| matches!(source.op, Op::Invoke(..)));
    Some(match analysis.expression(bci, depth, MAX_PATH) {
        Some(call) if is_result => format!("{action} because the return value of \"{call}\" is null"),
        Some(expression) => format!("{action} because \"{expression}\" is null"),
        None => action,
    })
}

/// The array of each load or store of an element, as the source spells it, where the class file has the names for that.
pub fn arrays_accessed(class: &ClassFile, method: &MethodInfo) -> Option<Vec<(Bci, String)>> {
    let instructions = decode(method.code.as_ref()?, &class.pool).ok()?;
    let mut analysis = Analysis::of(class, method, &instructions)?;
    let accesses = instructions.iter().filter(|it| matches!(it.op, Op::ArrayLoad(_) | Op::ArrayStore(_)));
    let named = accesses.filter_map(|access| {
        analysis.parts = 0;
        let array = analysis.expression(access.bci, usize::from(access.pops) - 1, MAX_PATH)?;
        (!array.contains(['<', '('])).then_some((access.bci, array))
    });
    Some(named.collect())
}

#[derive(Clone, Default)]
struct State {
    /// The instruction that pushed each operand slot, unless that depends on the path.
    sources: Vec<Option<Bci>>,
    /// Which of the first 64 locals have been stored to, and so may no longer hold an argument.
    written: u64,
}

impl State {
    fn step(&mut self, instruction: &Instruction) -> Option<()> {
        let rest = self.sources.len().checked_sub(instruction.pops.into())?;
        match instruction.op {
            Op::Stack(op) => op.apply(&mut self.sources),
            Op::CheckCast(_) => {}
            Op::Jsr(_) => self.sources.push(None),
            _ => {
                self.sources.truncate(rest);
                self.sources
                    .resize(rest + usize::from(instruction.pushes.map_or(0, Kind::slots)), Some(instruction.bci));
            }
        }
        if let Op::Store(kind, slot) = instruction.op {
            for slot in slot..slot + kind.slots() {
                self.written |= 1u64.checked_shl(slot.into()).unwrap_or(0);
            }
        }
        Some(())
    }

    fn merge(&mut self, other: &State) {
        for (ours, theirs) in self.sources.iter_mut().zip(&other.sources) {
            *ours = ours.filter(|_| ours == theirs);
        }
        self.written |= other.written;
    }
}

/// The state before each instruction. Like HotSpot, this sweeps until all are reached, not until nothing changes.
fn trace_operands(code: &Code, instructions: &[Instruction]) -> BTreeMap<Bci, State> {
    let caught = |target| (target, State { sources: vec![Some(target)], written: 0 });
    let mut before: BTreeMap<_, _> = code.handlers.iter().map(|handler| caught(handler.target)).collect();
    before.insert(0, State::default());
    let (mut waiting, mut operands): (Vec<_>, _) = (instructions.iter().collect(), 0);
    while operands < MAX_OPERANDS {
        let count = waiting.len();
        waiting.retain(|instruction| {
            operands += 1;
            let Some(mut state) = before.get(&instruction.bci).filter(|_| operands < MAX_OPERANDS).cloned() else {
                return true;
            };
            if state.step(instruction).is_some() {
                for next in instruction.op.targets().chain(instruction.op.falls_through().then_some(instruction.next)) {
                    operands += state.sources.len();
                    before.entry(next).and_modify(|known| known.merge(&state)).or_insert_with(|| state.clone());
                }
            }
            false
        });
        if waiting.len() == count {
            break;
        }
    }
    before
}

struct Analysis<'a> {
    class: &'a ClassFile,
    method: &'a MethodInfo,
    code: &'a Code,
    instructions: &'a [Instruction],
    before: BTreeMap<Bci, State>,
    parts: u32,
}

impl<'a> Analysis<'a> {
    fn of(class: &'a ClassFile, method: &'a MethodInfo, instructions: &'a [Instruction]) -> Option<Self> {
        let code = method.code.as_ref()?;
        Some(Analysis { class, method, code, instructions, before: trace_operands(code, instructions), parts: 0 })
    }

    fn instruction(&self, bci: Bci) -> Option<&'a Instruction> {
        self.instructions.binary_search_by_key(&bci, |each| each.bci).ok().map(|index| &self.instructions[index])
    }

    /// The instruction that pushed the operand `depth` slots below the top, as seen from `bci`.
    fn source(&self, bci: Bci, depth: usize) -> Option<&'a Instruction> {
        self.instruction((*self.before.get(&bci)?.sources.iter().nth_back(depth)?)?)
    }

    fn action(&self, op: &Op) -> Option<String> {
        let array = |element| match element {
            FieldType::Byte => "byte/boolean",
            FieldType::Reference => "object",
            _ => element.name(),
        };
        let name = |index| self.class.pool.member(index).name;
        Some(match *op {
            Op::ArrayLoad(element) => format!("Cannot load from {} array", array(element)),
            Op::ArrayStore(element) => format!("Cannot store to {} array", array(element)),
            Op::ArrayLength => "Cannot read the array length".into(),
            Op::Throw => "Cannot throw exception".into(),
            Op::MonitorEnter => "Cannot enter synchronized block".into(),
            Op::MonitorExit => "Cannot exit synchronized block".into(),
            Op::GetField(index, _) => format!("Cannot read field \"{}\"", name(index)),
            Op::PutField(index, _) => format!("Cannot assign field \"{}\"", name(index)),
            Op::Invoke(kind, index) if kind.has_receiver() && name(index) != "<init>" => {
                format!("Cannot invoke \"{}\"", self.method_name(index))
            }
            _ => return None,
        })
    }

    fn expression(&mut self, bci: Bci, depth: usize, path: u32) -> Option<String> {
        self.parts += 1;
        let source = self.source(bci, depth).filter(|_| path > 0 && self.parts <= MAX_PARTS)?;
        let pool = &self.class.pool;
        Some(match source.op {
            Op::ConstNull => "null".into(),
            Op::ConstInt(value) if !source.mnemonic().starts_with("ldc") => value.to_string(),
            Op::Load(Kind::Int | Kind::Reference, slot) => self.local_name(slot, source.bci, self.before[&bci].written),
            Op::ArrayLoad(FieldType::Int | FieldType::Reference) => {
                let (array, index) = (self.expression(source.bci, 1, path - 1), self.expression(source.bci, 0, path));
                format!("{}[{}]", array.as_deref().unwrap_or("<array>"), index.as_deref().unwrap_or("..."))
            }
            Op::GetStatic(index, _) => format!("{}.{}", class_name(pool.member(index).class), pool.member(index).name),
            Op::GetField(index, _) => {
                let object = self.expression(source.bci, 0, path - 1).map(|object| object + ".");
                object.unwrap_or_default() + pool.member(index).name
            }
            Op::Invoke(kind, index) if kind != InvokeKind::Dynamic => self.method_name(index),
            _ => return None,
        })
    }

    fn local_name(&self, slot: Slot, bci: Bci, written: u64) -> String {
        let mut variables = self.code.local_variables(&self.class.pool);
        if let Some(variable) = variables.find(|each| each.slot == slot && (each.start..=each.end).contains(&bci)) {
            return variable.name.into();
        }
        let is_unwritten = written.checked_shr(slot.into()).is_some_and(|bits| bits & 1 == 0);
        let first = usize::from(self.method.flags.is_static());
        let numbered = self.method.argument_kinds().zip(first..);
        let mut numbers = numbered.flat_map(|(kind, number)| std::iter::repeat_n(number, kind.slots().into()));
        match numbers.nth(slot.into()).filter(|_| is_unwritten) {
            Some(0) => "this".into(),
            Some(number) => format!("<parameter{number}>"),
            None => format!("<local{slot}>"),
        }
    }

    fn method_name(&self, index: CpIndex) -> String {
        let method = self.class.pool.member(index);
        // HotSpot shortens parameters by prefix, and so `StringBuilder` too.
        let shorten = |name: String| match name.strip_prefix("java.lang.") {
            Some(rest) if rest.starts_with("Object") || rest.starts_with("String") => rest.to_owned(),
            _ => name,
        };
        let parameters: Vec<_> =
            descriptor::parameters(method.descriptor).map(descriptor::source_name).map(shorten).collect();
        format!("{}.{}({})", class_name(method.class), method.name, parameters.join(", "))
    }
}

fn class_name(name: &str) -> String {
    match name {
        "java/lang/Object" => "Object".into(),
        "java/lang/String" => "String".into(),
        _ => name.replace('/', "."),
    }
}
