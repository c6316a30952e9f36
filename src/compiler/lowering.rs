//! Lowering: the last pass spells out allocation, subtype tests and dispatch as loads, stores and comparisons.
//!
//! Up to here each is one operation, because that is what the optimiser can reason about: it can remove a `new`, but
//! not a bump of a pointer. Now each gets an [`Expansion`], which is its fast path:
//!
//! ```text
//! v7 = call.virtual Shape::area(v1)
//!     class = load v1.class
//!     method = load class.vtable[5]
//! ```
//!
//! The stepper interprets these steps and the wasm back end translates them, so neither knows how a vtable is laid
//! out. C2 calls this macro expansion, and Graal calls the expansions snippets.
//!
//! An expansion works in three scratch registers and contains no safepoint. So it can come after the values have their
//! locations, and it counts as one operation, with one price.

use super::ir::{BinaryOp, Callee, Condition, Graph, Operation, Structure, ValueId};
use crate::heap::layout::{CLASS_OFFSET, ELEMENTS_OFFSET, LARGE_OBJECT, LENGTH_OFFSET, NURSERY_LIMIT, NURSERY_TOP};
use crate::heap::{Cell, layout::class_record};
use crate::runtime::{ClassId, Linkage, Runtime};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The expansion of each operation that has one.
pub type Expansions = FxHashMap<ValueId, Arc<Expansion>>;

/// The fast path of one operation. For a call, the result is the record of the method that is called.
#[derive(Debug)]
pub struct Expansion {
    pub steps: Vec<Step>,
    pub result: Word,
}

#[derive(Clone, Debug)]
pub enum Step {
    Load(Scratch, Address),
    Store(Address, Word),
    Compute(Scratch, BinaryOp, Word, Word),
    /// 1 if the test holds, else 0.
    Compare(Scratch, WordTest),
    /// Leaves the whole operation to the runtime. No store comes before one of these.
    SlowPathIf(WordTest),
    While(WordTest, Vec<Step>),
}

/// A 32-bit operand.
#[derive(Clone, Copy, Debug)]
pub enum Word {
    /// The operation's first or second input.
    Input(u8),
    Scratch(Scratch),
    Int(u32),
    /// The address of a class record.
    Class(Cell),
}

#[derive(Clone, Copy, Debug)]
pub struct WordTest(pub Condition, pub Word, pub Word);

#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub base: Word,
    pub offset: u32,
    /// What listings call the word.
    pub name: &'static str,
    /// Which entry it is, if `name` is a table.
    pub index: Option<u32>,
}

/// A scratch register, under a name that says what it holds.
#[derive(Clone, Copy, Debug)]
pub enum Scratch {
    Object,
    End,
    Limit,
    Class,
    Entry,
    Interface,
    Method,
    Supertype,
    Matches,
}

impl Scratch {
    pub const REGISTERS: usize = 3;

    /// Names that one expansion needs at the same time have different registers.
    pub fn register(self) -> usize {
        match self {
            Self::Object | Self::Class | Self::Interface | Self::Method | Self::Supertype | Self::Matches => 0,
            Self::End | Self::Entry => 1,
            Self::Limit => 2,
        }
    }
}

impl From<Scratch> for Word {
    fn from(scratch: Scratch) -> Word {
        Word::Scratch(scratch)
    }
}

impl Expansion {
    pub fn has_slow_path(&self) -> bool {
        fn leaves(step: &Step) -> bool {
            matches!(step, Step::SlowPathIf(_)) || matches!(step, Step::While(_, body) if body.iter().any(leaves))
        }
        self.steps.iter().any(leaves)
    }
}

/// Expands every operation that needs it.
pub fn lower(runtime: &Runtime, graph: &Graph, structure: &Structure) -> Expansions {
    let nodes = structure.order.iter().flat_map(|&block| &graph.blocks[block].nodes);
    nodes.filter_map(|&node| Some((node, Arc::new(expand(runtime, graph, node)?)))).collect()
}

fn expand(runtime: &Runtime, graph: &Graph, node: ValueId) -> Option<Expansion> {
    let record = |class: ClassId| runtime.classes[class].record;
    let word_of = |record: Cell, offset| runtime.heap.get::<u32>(record.at(offset));
    Some(match graph.nodes[node].operation {
        Operation::New(class) => new_instance(record(class), word_of(record(class), class_record::SIZE)),
        Operation::NewArray(class) => new_array(record(class), word_of(record(class), class_record::SIZE)),
        Operation::IsSubtype => {
            let supertype = graph.as_int(graph.nodes[node].inputs[1]).map(|record| Cell(record as u32));
            is_subtype(supertype.map(|record| word_of(record, class_record::CHECK_OFFSET)))
        }
        Operation::Call(Callee::Dispatch(Linkage::Virtual { index, .. })) => virtual_dispatch(index),
        Operation::Call(Callee::Dispatch(Linkage::Interface { interface, index, .. })) => {
            interface_dispatch(record(interface), index)
        }
        _ => return None,
    })
}

fn field(base: impl Into<Word>, offset: u32, name: &'static str) -> Address {
    Address { base: base.into(), offset, name, index: None }
}

fn table_entry(base: Scratch, table_offset: u32, name: &'static str, index: u32) -> Address {
    Address { index: Some(index), ..field(base, table_offset + 4 * index, name) }
}

/// Takes `size` bytes from the nursery, which is kept zeroed, and makes them an object of the class.
fn allocate(class: Cell, size: Word) -> [Step; 6] {
    use Scratch::{End, Limit, Object};
    let top = field(Word::Int(0), NURSERY_TOP.0, "nursery top");
    [
        Step::Load(Object, top),
        Step::Compute(End, BinaryOp::Add, Object.into(), size),
        Step::Load(Limit, field(Word::Int(0), NURSERY_LIMIT.0, "nursery limit")),
        Step::SlowPathIf(WordTest(Condition::Below, Limit.into(), End.into())),
        Step::Store(top, End.into()),
        Step::Store(field(Object, CLASS_OFFSET, "class"), Word::Class(class)),
    ]
}

fn new_instance(class: Cell, size: u32) -> Expansion {
    let mut steps = Vec::new();
    if size > LARGE_OBJECT {
        steps.push(Step::SlowPathIf(WordTest(Condition::Below, Word::Int(LARGE_OBJECT), Word::Int(size))));
    }
    steps.extend(allocate(class, Word::Int(size)));
    Expansion { steps, result: Scratch::Object.into() }
}

/// An element takes `1 << shift` bytes, and the size is rounded up to a multiple of 8.
fn new_array(class: Cell, shift: u32) -> Expansion {
    use Scratch::{End, Object};
    let (length, longest) = (Word::Input(0), (LARGE_OBJECT - ELEMENTS_OFFSET) >> shift);
    let mut steps = vec![
        Step::SlowPathIf(WordTest(Condition::Below, Word::Int(longest), length)),
        Step::Compute(End, BinaryOp::Shl, length, Word::Int(shift)),
        Step::Compute(End, BinaryOp::Add, End.into(), Word::Int(ELEMENTS_OFFSET + 7)),
        Step::Compute(End, BinaryOp::And, End.into(), Word::Int(!7)),
    ];
    steps.extend(allocate(class, End.into()));
    steps.push(Step::Store(field(Object, LENGTH_OFFSET, "length"), length));
    Expansion { steps, result: Object.into() }
}

/// Each class says where its subtypes' records name it: in the display of superclasses, or else in a one-word cache.
/// That offset is known here if the supertype is a constant.
fn is_subtype(check_offset: Option<u32>) -> Expansion {
    use Scratch::{Entry, Matches, Supertype};
    let (sub, sup) = (Word::Input(0), Word::Input(1));
    let mut steps = match check_offset {
        Some(class_record::CHECK_CACHE) => vec![Step::Load(Supertype, field(sub, class_record::CHECK_CACHE, "cache"))],
        // A miss in the display is final, so there is no slow path.
        Some(offset) => {
            let display =
                Address { index: Some((offset - class_record::DISPLAY) / 4), ..field(sub, offset, "display") };
            let matches = Step::Compare(Matches, WordTest(Condition::Eq, Supertype.into(), sup));
            return Expansion { steps: vec![Step::Load(Supertype, display), matches], result: Matches.into() };
        }
        None => vec![
            Step::Load(Entry, field(sup, class_record::CHECK_OFFSET, "check_offset")),
            Step::Compute(Entry, BinaryOp::Add, sub, Entry.into()),
            Step::Load(Supertype, field(Entry, 0, "class")),
        ],
    };
    steps.push(Step::SlowPathIf(WordTest(Condition::Ne, Supertype.into(), sup)));
    Expansion { steps, result: Word::Int(1) }
}

fn load_receivers_class() -> Step {
    Step::Load(Scratch::Class, field(Word::Input(0), CLASS_OFFSET, "class"))
}

/// A method has the same index in the vtable of every subclass.
fn virtual_dispatch(index: u32) -> Expansion {
    use Scratch::{Class, Method};
    let method = Step::Load(Method, table_entry(Class, class_record::VTABLE, "vtable", index));
    Expansion { steps: vec![load_receivers_class(), method], result: Method.into() }
}

/// Classes implement interfaces in any order, so the itable has to be searched. It ends with a 0, and the slow path
/// then throws `IncompatibleClassChangeError`.
fn interface_dispatch(wanted: Cell, index: u32) -> Expansion {
    use Scratch::{Class, Entry, Interface, Method};
    let load_interface = Step::Load(Interface, field(Entry, 0, "interface"));
    let next_entry = vec![
        Step::SlowPathIf(WordTest(Condition::Eq, Interface.into(), Word::Int(0))),
        Step::Compute(Entry, BinaryOp::Add, Entry.into(), Word::Int(8)),
        load_interface.clone(),
    ];
    let steps = vec![
        load_receivers_class(),
        Step::Load(Entry, field(Class, class_record::ITABLE, "itable")),
        load_interface,
        Step::While(WordTest(Condition::Ne, Interface.into(), Word::Class(wanted)), next_entry),
        Step::Load(Entry, field(Entry, 4, "table")),
        Step::Load(Method, table_entry(Entry, 0, "methods", index)),
    ];
    Expansion { steps, result: Method.into() }
}
