//! The accesses of `Unsafe` that provably reach a field or an element of the right type. They become plain loads and
//! stores, on which atomics, `VarHandle`s and the concurrent collections then run. Any other stays a call, and is checked.

use super::memory::element_place;
use super::{Builder, Parsed};
use crate::classfile::{FieldType, Kind};
use crate::compiler::ir::{BinaryOp, Condition, Constant, MemoryLocation, Operation, Protections, UnaryOp, ValueId};
use crate::compiler::passes::fold::Test;
use crate::events::{TrapAction, TrapReason};
use crate::runtime::FieldId;

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    Get,
    Put,
    Add,
    Swap,
    CompareAndSet,
    CompareAndExchange,
}

const VERBS: [(&str, Verb); 7] = [
    ("getAndAdd", Verb::Add),
    ("getAndSet", Verb::Swap),
    ("get", Verb::Get),
    ("put", Verb::Put),
    ("compareAndSet", Verb::CompareAndSet),
    ("weakCompareAndSet", Verb::CompareAndSet),
    ("compareAndExchange", Verb::CompareAndExchange),
];

/// Floats and doubles are left out, because `Unsafe` compares and stores their bits.
const TYPES: [(&str, FieldType); 7] = [
    ("Boolean", FieldType::Boolean),
    ("Byte", FieldType::Byte),
    ("Char", FieldType::Char),
    ("Short", FieldType::Short),
    ("Int", FieldType::Int),
    ("Long", FieldType::Long),
    ("Reference", FieldType::Reference),
];

/// Reads a name such as `getIntAcquire`. The flag says whether other accesses must keep their order around it.
fn parse(name: &str) -> Option<(Verb, FieldType, bool)> {
    let (verb, rest) = VERBS.iter().find_map(|&(word, verb)| Some((verb, name.strip_prefix(word)?)))?;
    let (stored, mode) = TYPES.iter().find_map(|&(word, stored)| Some((stored, rest.strip_prefix(word)?)))?;
    let is_plain = mode.is_empty() && matches!(verb, Verb::Get | Verb::Put);
    ["", "Plain", "Opaque", "Acquire", "Release", "Volatile"].contains(&mode).then_some((verb, stored, !is_plain))
}

enum Target {
    Field(FieldId),
    /// With its index, and the check that has been made on that.
    Element(MemoryLocation, ValueId, Protections),
}

impl Builder<'_, '_> {
    pub(super) fn unsafe_access(
        &mut self,
        name: &str,
        [object, offset]: [ValueId; 2],
        values: &[ValueId],
    ) -> Parsed<Option<ValueId>> {
        let is_address = (self.graph.kind(object), self.graph.kind(offset)) == (Kind::Reference, Kind::Long);
        let Some((verb, stored, ordered)) = parse(name).filter(|_| is_address) else { return Ok(None) };
        let Some(target) = self.reach(object, offset, stored)? else { return Ok(None) };
        // The last argument is the value that may be stored.
        if let Some(&new) = values.last().filter(|_| stored == FieldType::Reference)
            && !self.require_storable(object, &target, new)?
        {
            return Ok(None);
        }
        let old = match (verb, &target) {
            (Verb::Put, _) => values[0],
            (Verb::Get, &Target::Field(field)) => self.load_field(field, Some(object), ordered),
            (_, &Target::Field(field)) => self.load_variable(field, Some(object), ordered),
            (_, &Target::Element(place, index, ref in_range)) => {
                let load = self.append_checked(Operation::Load(place), &[object, index], Some(stored.kind()), in_range);
                self.graph.nodes[load].facts.volatile = ordered;
                load
            }
        };
        // Threads switch only at safepoints, so a load and a store with none between them are atomic.
        let new = match verb {
            Verb::Get => return Ok(Some(old)),
            Verb::Put | Verb::Swap => values[0],
            Verb::Add => self.binary(BinaryOp::Add, [old, values[0]]),
            _ => self.select(Test(Condition::Eq, old, values[0]), values[1], old),
        };
        match target {
            Target::Field(field) => self.store_field(field, Some(object), new, ordered),
            Target::Element(place, index, in_range) => {
                let new = self.narrow(new, stored);
                let store = self.append_checked(Operation::Store(place), &[object, index, new], None, &in_range);
                self.graph.nodes[store].facts.volatile = ordered;
            }
        }
        Ok(Some(match verb {
            Verb::CompareAndSet => self.compute(Operation::Compare(Condition::Eq), [old, values[0]], Kind::Int),
            _ => old,
        }))
    }

    /// Speculates that a reference has the type of its place. Returns false if that is to be left to the call.
    fn require_storable(&mut self, object: ValueId, target: &Target, new: ValueId) -> Parsed<bool> {
        let test = match *target {
            _ if self.has_trapped(TrapReason::ClassCheck) => return Ok(false),
            Target::Element(..) => self.store_test(object, new)?,
            Target::Field(field) => match self.known.loaders.find_type_of(&self.known.classes, field) {
                Some(declared) => Some(self.instance_test(new, declared, true)),
                None => return Ok(false),
            },
        };
        if let Some(test) = test {
            self.guard(test, TrapReason::ClassCheck, TrapAction::MakeNotEntrant)?;
        }
        Ok(true)
    }

    fn reach(&mut self, object: ValueId, offset: ValueId, stored: FieldType) -> Parsed<Option<Target>> {
        let (known, facts) = (self.known, self.facts(object));
        let Some(class) = facts.class else { return Ok(None) };
        let Some(component) = known.classes[class].component() else {
            let Some(Constant::Long(offset)) = self.graph.as_constant(offset) else { return Ok(None) };
            return Ok(known.field_at(class, offset, stored).filter(|_| facts.non_null).map(Target::Field));
        };
        let element = known.classes[component].field_type().unwrap_or(FieldType::Reference);
        if element != stored || self.has_trapped(TrapReason::RangeCheck) {
            return Ok(None);
        }
        let place = element_place(stored);
        let [first, odd_bytes, zero] =
            [place.offset, stored.size() - 1, 0].map(|bytes| self.graph.constant(Constant::Long(bytes.into())));
        let require =
            |builder: &mut Self, test| builder.guard(test, TrapReason::RangeCheck, TrapAction::MakeNotEntrant);
        let null = self.null();
        require(self, Test(Condition::Ne, object, null))?;
        let (bytes, shift) =
            (self.binary(BinaryOp::Sub, [offset, first]), self.graph.int(stored.size().ilog2() as i32));
        let (index, stray) =
            (self.binary(BinaryOp::Ushr, [bytes, shift]), self.binary(BinaryOp::And, [bytes, odd_bytes]));
        let length = self.compute(Operation::Load(MemoryLocation::LENGTH), [object], Kind::Int);
        let length = self.unary(UnaryOp::Convert, length, Kind::Long);
        require(self, Test(Condition::Eq, stray, zero))?;
        let in_range = require(self, Test(Condition::Below, index, length))?;
        Ok(Some(Target::Element(place, self.unary(UnaryOp::Convert, index, Kind::Int), in_range)))
    }
}
