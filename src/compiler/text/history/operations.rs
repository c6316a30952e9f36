//! The sorts of line that a reader has to be told apart. The workbench has a sentence for each.

use crate::classfile::Kind;
use crate::compiler::ir::{Area, BinaryOp, Callee, Graph, MemoryLocation, Node, Operation, Terminator, UnaryOp};
use crate::runtime::Linkage;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum IrOperation {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Plain(PlainOperation),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum PlainOperation {
    EntryBlock,
    LoopHeader,
    Block,
    Compare,
    Select,
    LoadField,
    LoadElement,
    LoadStatic,
    LoadClass,
    LoadLength,
    /// A word that is no variable of the program's.
    LoadWord,
    StoreField,
    StoreElement,
    StoreStatic,
    StoreWord,
    IsSubtype,
    New,
    NewArray,
    NewMultiArray,
    Lock,
    Unlock,
    Guard,
    Poll,
    AccessPoll,
    DirectCall,
    VirtualCall,
    InterfaceCall,
    HandleCall,
    Raise,
    Caught,
    Jump,
    Branch,
    Switch,
    Catch,
    Return,
    Throw,
    Deoptimize,
    Unreachable,
}

impl IrOperation {
    pub(super) fn of_node(graph: &Graph, node: &Node) -> Self {
        use PlainOperation::*;
        let on_object = || graph.kind(node.inputs[0]) == Kind::Reference;
        let by_area = |place: MemoryLocation, [field, element, of_class, word]: [_; 4]| match (place.area, place.field)
        {
            (Area::Element, _) => element,
            (Area::Field, Some(_)) => field,
            (Area::Static, Some(_)) => of_class,
            _ => word,
        };
        Self::Plain(match node.operation {
            Operation::Unary(op) => return Self::Unary(op),
            Operation::Binary(op) => return Self::Binary(op),
            Operation::Constant(_) | Operation::Parameter => unreachable!("no block lists it among its nodes"),
            Operation::Compare(_) => Compare,
            Operation::Select(_) => Select,
            Operation::Load(MemoryLocation::CLASS) if on_object() => LoadClass,
            Operation::Load(MemoryLocation::LENGTH) if on_object() => LoadLength,
            Operation::Load(place) => by_area(place, [LoadField, LoadElement, LoadStatic, LoadWord]),
            Operation::Store(place) => by_area(place, [StoreField, StoreElement, StoreStatic, StoreWord]),
            Operation::IsSubtype => IsSubtype,
            Operation::New(_) => New,
            Operation::NewArray(_) => NewArray,
            Operation::NewMultiArray(_) => NewMultiArray,
            Operation::Lock => Lock,
            Operation::Unlock => Unlock,
            Operation::Guard(..) => Guard,
            Operation::Poll => Poll,
            Operation::AccessPoll => AccessPoll,
            Operation::Call(Callee::Direct(_) | Callee::Dispatch(Linkage::Direct(_) | Linkage::Adapter { .. })) => {
                DirectCall
            }
            Operation::Call(Callee::Dispatch(Linkage::Virtual { .. })) => VirtualCall,
            Operation::Call(Callee::Dispatch(Linkage::Interface { .. })) => InterfaceCall,
            Operation::Call(Callee::Dispatch(Linkage::Handle(_))) => HandleCall,
            Operation::Call(Callee::Raise(_)) => Raise,
            Operation::Caught => Caught,
        })
    }

    pub(super) fn of_end(terminator: &Terminator) -> Self {
        use PlainOperation::*;
        Self::Plain(match terminator {
            Terminator::Jump(..) => Jump,
            Terminator::Branch { .. } => Branch,
            Terminator::Switch { .. } => Switch,
            Terminator::Catch { .. } => Catch,
            Terminator::Return(_) => Return,
            Terminator::Throw(_) => Throw,
            Terminator::Deoptimize(..) => Deoptimize,
            Terminator::Unreachable => Unreachable,
        })
    }

    /// Whether it does something that its bytecode asked for, rather than hold the graph together.
    pub(super) fn is_work(self) -> bool {
        use PlainOperation::*;
        !matches!(
            self,
            Self::Plain(EntryBlock | LoopHeader | Block | Poll | AccessPoll | Caught | Jump | Catch | Unreachable)
        )
    }
}
