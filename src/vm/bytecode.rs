//! A method's bytecode, with what it takes to explain each instruction.

use crate::classfile::{self, BinOp, ClassFile, Code, Condition, Constant, ConstantPool, Instruction, InvokeKind};
use crate::classfile::{MethodInfo, Op, Prices, StackOp, descriptor};
use crate::runtime::{MethodId, Runtime};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct MethodListing {
    pub method: String,
    pub descriptor: String,
    pub loader_id: u32,
    pub source_file: Option<String>,
    pub instructions: Vec<BytecodeLine>,
    /// In the order in which they are tried.
    pub handlers: Vec<HandlerLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BytecodeLine {
    pub bci: u32,
    pub line: Option<u32>,
    /// The text for a narrow column: `invokevirtual PrintStream.println(int)`.
    pub brief: String,
    pub operation: BytecodeOperation,
    /// The type of value that it works on, if its name says one.
    pub value_type: &'static str,
    /// What it is about: a constant, a local, a member, a class, a relation, or the type that it converts to.
    pub subject: String,
    /// The source's name for the local.
    pub variable: Option<String>,
    /// Where it jumps. For a switch, that is the default.
    pub target: Option<u32>,
    /// The entry of the constant pool that it names.
    pub constant: Option<u16>,
    /// In steps, in the interpreter.
    pub price: u32,
}

/// A row of the exception table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct HandlerLine {
    pub start: u32,
    /// Exclusive.
    pub end: u32,
    pub target: u32,
    /// `None` catches everything.
    pub class: Option<String>,
}

/// The sorts of instruction that a reader has to be told apart. The workbench has a sentence for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum BytecodeOperation {
    Binary(BinOp),
    Stack(StackOp),
    Plain(PlainBytecode),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub enum PlainBytecode {
    Nop,
    Constant,
    Ldc,
    Load,
    Store,
    Increment,
    ArrayLoad,
    ArrayStore,
    Negate,
    Convert,
    Compare,
    IfZero,
    IfInts,
    IfNull,
    IfRefs,
    Goto,
    Jsr,
    Ret,
    Switch,
    Return,
    GetStatic,
    PutStatic,
    GetField,
    PutField,
    InvokeVirtual,
    InvokeSpecial,
    InvokeStatic,
    InvokeInterface,
    InvokeDynamic,
    New,
    NewArray,
    NewMultiArray,
    ArrayLength,
    Throw,
    CheckCast,
    InstanceOf,
    MonitorEnter,
    MonitorExit,
}

pub(super) fn bytecode_of(runtime: &Runtime, method: MethodId) -> Option<MethodListing> {
    let (classes, class) = (&runtime.classes, runtime.classes.method(method).class);
    let holder = (&*classes.class_name(class), classes[class].loader.raw());
    MethodListing::of(holder, classes.file(class), classes.method_info(method), runtime.prices.interpreted())
}

impl MethodListing {
    /// `None` if the method has no code, or its code cannot be decoded.
    pub(super) fn of(holder: (&str, u32), file: &ClassFile, info: &MethodInfo, prices: &Prices) -> Option<Self> {
        let (code, pool) = (info.code.as_ref()?, &file.pool);
        let instructions = classfile::decode(code, pool).ok()?;
        let handlers = code.handlers.iter().map(|it| HandlerLine {
            start: it.start,
            end: it.end,
            target: it.target,
            class: it.class.map(|class| class_label(pool.class_name(class))),
        });
        Some(Self {
            method: format!("{}::{}", holder.0, info.name),
            descriptor: info.descriptor.to_string(),
            loader_id: holder.1,
            source_file: file.source_file().map(str::to_owned),
            instructions: instructions.iter().map(|it| BytecodeLine::of(it, code, pool, prices)).collect(),
            handlers: handlers.collect(),
        })
    }
}

impl BytecodeLine {
    fn of(instruction: &Instruction, code: &Code, pool: &ConstantPool, prices: &Prices) -> Self {
        let &Instruction { bci, next, ref op, .. } = instruction;
        let (operation, value_type, subject) = meaning(op, pool);
        let variable = match *op {
            Op::Load(_, slot) | Op::Increment(slot, _) => code.local_variable(pool, slot, bci),
            // A variable's scope starts after its first store, and may end with its last.
            Op::Store(_, slot) => {
                code.local_variable(pool, slot, next).or_else(|| code.local_variable(pool, slot, bci))
            }
            _ => None,
        };
        let names_member =
            matches!(op, Op::Invoke(..) | Op::GetStatic(..) | Op::PutStatic(..) | Op::GetField(..) | Op::PutField(..));
        Self {
            bci,
            line: code.line_at(pool, bci).map(u32::from),
            brief: if names_member { format!("{} {subject}", instruction.mnemonic()) } else { instruction.text(pool) },
            operation,
            value_type,
            subject,
            variable: variable.map(|variable| variable.name.to_owned()),
            target: op.targets().last(),
            constant: instruction.constant(code),
            price: op.cost(prices),
        }
    }
}

fn without_package(name: &str) -> &str {
    name.rsplit(['/', '.']).next().unwrap_or(name)
}

/// A `Class` constant's name as the source would write it.
fn class_label(name: &str) -> String {
    if name.starts_with('[') {
        without_package(&descriptor::source_name(name)).into()
    } else {
        without_package(name).into()
    }
}

/// `println(int)`
pub(super) fn method_label(name: &str, descriptor: &str) -> String {
    let parameters =
        descriptor::parameters(descriptor).map(|it| without_package(&descriptor::source_name(it)).to_owned());
    format!("{name}({})", parameters.collect::<Vec<_>>().join(", "))
}

/// An instruction's operation, type and subject.
fn meaning(op: &Op, pool: &ConstantPool) -> (BytecodeOperation, &'static str, String) {
    use PlainBytecode as Plain;
    let class = |index| class_label(pool.class_name(index));
    let field = |index| format!("{}.{}", class_label(pool.member(index).class), pool.member(index).name);
    let method = |index| {
        let member = pool.member(index);
        format!("{}.{}", class_label(member.class), method_label(member.name, member.descriptor))
    };
    let relation = |condition: Condition| ["==", "!=", "<", ">=", ">", "<="][condition as usize].to_owned();
    let none = String::new();
    let (plain, value_type, subject) = match *op {
        Op::Binary(kind, op) => return (BytecodeOperation::Binary(op), kind.name(), none),
        Op::Stack(op) => return (BytecodeOperation::Stack(op), "", none),
        Op::Nop => (Plain::Nop, "", none),
        Op::ConstNull => (Plain::Constant, "reference", "null".into()),
        Op::ConstInt(value) => (Plain::Constant, "int", value.to_string()),
        Op::ConstLong(value) => (Plain::Constant, "long", value.to_string()),
        Op::ConstFloat(value) => (Plain::Constant, "float", format!("{value:?}")),
        Op::ConstDouble(value) => (Plain::Constant, "double", format!("{value:?}")),
        Op::Ldc(index, kind) if matches!(pool.get(index), Constant::Class { .. }) => {
            (Plain::Ldc, kind.name(), class(index) + ".class")
        }
        Op::Ldc(index, kind) => (Plain::Ldc, kind.name(), classfile::constant_text(pool, index)),
        Op::Load(kind, slot) => (Plain::Load, kind.name(), slot.to_string()),
        Op::Store(kind, slot) => (Plain::Store, kind.name(), slot.to_string()),
        Op::Increment(slot, amount) => (Plain::Increment, "int", format!("{amount} to local {slot}")),
        Op::ArrayLoad(element) => (Plain::ArrayLoad, element.name(), none),
        Op::ArrayStore(element) => (Plain::ArrayStore, element.name(), none),
        Op::Negate(kind) => (Plain::Negate, kind.name(), none),
        Op::Convert(from, to) => (Plain::Convert, from.name(), to.name().into()),
        Op::Compare(kind, if_unordered) => (Plain::Compare, kind.name(), if_unordered.to_string()),
        Op::IfZero(condition, _) => (Plain::IfZero, "int", relation(condition)),
        Op::IfInts(condition, _) => (Plain::IfInts, "int", relation(condition)),
        Op::IfNull(condition, _) => (Plain::IfNull, "reference", relation(condition)),
        Op::IfRefs(condition, _) => (Plain::IfRefs, "reference", relation(condition)),
        Op::Goto(_) => (Plain::Goto, "", none),
        Op::Jsr(_) => (Plain::Jsr, "", none),
        Op::Ret(slot) => (Plain::Ret, "", slot.to_string()),
        Op::Switch(_) => (Plain::Switch, "int", none),
        Op::Return(kind) => (Plain::Return, kind.map_or("", |kind| kind.name()), none),
        Op::GetStatic(index, held) => (Plain::GetStatic, held.name(), field(index)),
        Op::PutStatic(index, held) => (Plain::PutStatic, held.name(), field(index)),
        Op::GetField(index, held) => (Plain::GetField, held.name(), field(index)),
        Op::PutField(index, held) => (Plain::PutField, held.name(), field(index)),
        Op::Invoke(InvokeKind::Virtual, index) => (Plain::InvokeVirtual, "", method(index)),
        Op::Invoke(InvokeKind::Special, index) => (Plain::InvokeSpecial, "", method(index)),
        Op::Invoke(InvokeKind::Static, index) => (Plain::InvokeStatic, "", method(index)),
        Op::Invoke(InvokeKind::Interface, index) => (Plain::InvokeInterface, "", method(index)),
        Op::Invoke(InvokeKind::Dynamic, index) => (Plain::InvokeDynamic, "", pool.dynamic(index).name.into()),
        Op::New(index) => (Plain::New, "", class(index)),
        Op::NewArray(element) => (Plain::NewArray, "", element.name().into()),
        Op::NewObjectArray(index) => (Plain::NewArray, "", class(index)),
        Op::NewMultiArray(index, _) => (Plain::NewMultiArray, "", class(index)),
        Op::ArrayLength => (Plain::ArrayLength, "", none),
        Op::Throw => (Plain::Throw, "", none),
        Op::CheckCast(index) => (Plain::CheckCast, "", class(index)),
        Op::InstanceOf(index) => (Plain::InstanceOf, "", class(index)),
        Op::MonitorEnter => (Plain::MonitorEnter, "", none),
        Op::MonitorExit => (Plain::MonitorExit, "", none),
    };
    (BytecodeOperation::Plain(plain), value_type, subject)
}
