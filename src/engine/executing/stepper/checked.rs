//! `-XX:+VerifyAccesses`: tests each operation that can fault just before it runs.
//!
//! Compiled code checks nothing for itself, and a stray read mostly lands on harmless memory. So a fault in the
//! optimiser can hide behind the right output. Here each access is held against its object's real class and length.

use crate::classfile::Kind;
use crate::compiler::ir::{Access, Area, BinaryOp, MemoryLocation, Node, Operation};
use crate::engine::code::compiled::arithmetic::tidy;
use crate::heap::layout::{RECORDS_START, ROOTS_START};
use crate::heap::{Cell, Ref, Value};
use crate::runtime::{ClassId, Runtime};

/// Says what is wrong, if the node would fault on these inputs. `base` is the kind of the first.
pub(super) fn check(runtime: &Runtime, node: &Node, base: Kind, [x, y]: [Value; 2]) -> Result<(), String> {
    match (node.operation, node.kind) {
        (Operation::Binary(BinaryOp::Div | BinaryOp::Rem), Some(kind @ (Kind::Int | Kind::Long))) => {
            require(tidy(kind, y) != Value(0), || "divides by zero".into())
        }
        (Operation::IsSubtype, _) => [x, y].into_iter().try_for_each(|record| check_record(runtime, record)),
        (Operation::Load(place) | Operation::Store(place), _) => match (place.area, base) {
            (Area::Static, _) => Ok(()),
            (Area::Immutable, Kind::Int) if place.access == Access::Reference => {
                require((ROOTS_START..RECORDS_START).contains(&(x.0 as u32)), || "reads what is no root cell".into())
            }
            (Area::Immutable, Kind::Int) => check_record(runtime, x),
            _ => check_object(runtime, place, x.reference(), y.int()),
        },
        _ => Ok(()),
    }
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

fn class_with_record(runtime: &Runtime, record: Cell) -> Option<ClassId> {
    let class = runtime.heap.is_in_records(record).then(|| runtime.heap.class_at(record))?;
    runtime.classes.get(class).is_some_and(|found| found.record == record).then_some(class)
}

fn check_record(runtime: &Runtime, record: Value) -> Result<(), String> {
    require(class_with_record(runtime, Cell(record.0 as u32)).is_some(), || "reads what is no class record".into())
}

fn check_object(runtime: &Runtime, place: MemoryLocation, object: Ref, index: i32) -> Result<(), String> {
    let heap = &runtime.heap;
    if object.is_null() {
        return require(!place.needs_object(), || "dereferences null".into());
    }
    let class = heap.is_allocated(object).then(|| class_with_record(runtime, heap.record_of(object))).flatten();
    let class = class.ok_or("dereferences what is no object")?;
    let name = || runtime.classes.class_name(class);
    let element = runtime.classes[class].component().and_then(|component| runtime.classes[component].field_type());
    match (place.area, place.field) {
        (Area::Element, _) => {
            let fits = element.map(Access::of) == Some(place.access);
            require(fits, || format!("takes a {} for an array of {:?}", name(), place.access))?;
            let length = heap.length(object);
            require((index as u32) < length, || format!("reaches element {index} of an array of length {length}"))
        }
        (_, Some(field)) => require(runtime.is_subtype(class, runtime.classes.field(field).class), || {
            format!("reaches the field {} of a {}, which has none", runtime.classes.field_info(field).name, name())
        }),
        _ => require(place != MemoryLocation::LENGTH || element.is_some(), || {
            format!("reads the length of a {}", name())
        }),
    }
}
