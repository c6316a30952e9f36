//! Fields, array elements and allocation.

use super::{Builder, Parsed};
use crate::classfile::{CpIndex, FieldType, Kind};
use crate::compiler::Assumption;
use crate::compiler::ir::{Access, Condition, Constant, Facts, Failure, MemoryLocation, Operation, Protections};
use crate::compiler::ir::{ResumeMode, Trap, ValueId};
use crate::compiler::knowledge::Constancy;
use crate::compiler::passes::fold::{self, Test};
use crate::events::{TrapAction, TrapReason};
use crate::heap::Value;
use crate::heap::layout::class_record;
use crate::runtime::{ClassId, FieldId};

/// A program that is always retargeting call sites would otherwise throw their callers away again and again.
const MOST_RETARGETINGS: u32 = 100;

pub(super) fn element_place(element: FieldType) -> MemoryLocation {
    MemoryLocation::element(Access::of(element))
}

/// The constant for a value. Any reference gives null, since an object's constant belongs to a graph.
pub(super) fn number(kind: Kind, value: Value) -> Constant {
    match kind {
        Kind::Int => Constant::Int(value.int()),
        Kind::Long => Constant::Long(value.long()),
        Kind::Float => Constant::Float(value.float().to_bits()),
        Kind::Double => Constant::Double(value.double().to_bits()),
        Kind::Reference => Constant::Null,
    }
}

impl Builder<'_, '_> {
    pub(super) fn constant(&mut self, kind: Kind, value: Value) -> ValueId {
        if kind == Kind::Reference { self.object(value.reference()) } else { self.graph.constant(number(kind, value)) }
    }

    /// Whether code here may use a class's statics without asking.
    pub(super) fn is_initialized(&self, class: ClassId) -> bool {
        // A static method that is running got past this same question, perhaps as part of the initialiser.
        let running = *self.known.classes.method(self.callers.first().unwrap_or(&self.scope).method);
        self.known.classes[class].is_initialized() || running.class == class && running.flags.is_static()
    }

    pub(super) fn require_initialized(&mut self, class: ClassId) -> Parsed {
        let reason = TrapReason::Uninitialized;
        if self.is_initialized(class) {
            return Ok(());
        } else if !self.has_trapped(reason) {
            return self.deoptimize(Trap { reason, action: TrapAction::Reinterpret }, ResumeMode::Reexecute);
        }
        // The initialiser is slow, or has failed. Ask each time, so that this code is good once it has finished.
        let offset = self.known.classes[class].record.at(class_record::INITIALIZED);
        let zero = self.graph.int(0);
        let done = self.append(Operation::Load(MemoryLocation::control(offset)), &[zero], Some(Kind::Int));
        self.guard(Test(Condition::Ne, done, zero), reason, TrapAction::None).map(drop)
    }

    pub(super) fn allocate(&mut self, operation: Operation, class: ClassId, lengths: &[ValueId]) -> Parsed<ValueId> {
        for &length in lengths {
            let test = Test(Condition::NotLt, length, self.graph.int(0));
            self.check(test, TrapReason::RangeCheck, Failure::NegativeArraySize, &[length])?;
        }
        let object = self.stopping(operation, lengths, Some(Kind::Reference), ResumeMode::Reexecute);
        self.graph.nodes[object].facts = Facts::exactly(class);
        self.allocated_in.insert(object, self.here.block);
        Ok(object)
    }

    fn reach_field(&mut self, index: CpIndex, object: Option<ValueId>, is_put: bool) -> Parsed<FieldId> {
        let field = self.require(self.known.resolved_field(self.scope.method, index, object.is_none(), is_put))?;
        match object {
            Some(object) => self.null_check(object)?,
            None => self.require_initialized(self.known.classes.field(field).class)?,
        }
        Ok(field)
    }

    /// Lets a seeded schedule switch threads once the present bytecode has passed its checks.
    fn poll_before_access(&mut self) {
        if self.known.options.schedule().is_some() {
            self.stopping(Operation::AccessPoll, &[], None, ResumeMode::Reexecute);
        }
    }

    pub(super) fn get(&mut self, index: CpIndex, object: Option<ValueId>) -> Parsed<ValueId> {
        let field = self.reach_field(index, object, false)?;
        self.poll_before_access();
        Ok(self.load_field(field, object, false))
    }

    pub(super) fn put(&mut self, index: CpIndex, object: Option<ValueId>, value: ValueId) -> Parsed {
        let field = self.reach_field(index, object, true)?;
        self.poll_before_access();
        self.store_field(field, object, value, false);
        Ok(())
    }

    fn address(&mut self, id: FieldId, object: Option<ValueId>) -> (MemoryLocation, ValueId) {
        (self.known.place_of(id), object.unwrap_or_else(|| self.graph.int(0)))
    }

    pub(super) fn load_field(&mut self, field: FieldId, object: Option<ValueId>, volatile: bool) -> ValueId {
        let stored =
            object.and_then(|object| self.final_fields.get(&(object, self.known.classes.field(field).offset)).copied());
        stored.or_else(|| self.fold_field(field, object)).unwrap_or_else(|| self.load_variable(field, object, volatile))
    }

    pub(super) fn load_variable(&mut self, field: FieldId, object: Option<ValueId>, volatile: bool) -> ValueId {
        let (place, base) = self.address(field, object);
        let value = self.append(Operation::Load(place), &[base], Some(place.access.kind()));
        let facts = self.known.field_facts(field);
        self.graph.nodes[value].facts = Facts { volatile: volatile || facts.volatile, ..facts };
        value
    }

    /// The value of a field that will not change, in an object that is known now.
    fn fold_field(&mut self, id: FieldId, object: Option<ValueId>) -> Option<ValueId> {
        let (known, field) = (self.known, *self.known.classes.field(id));
        let address = match object {
            Some(object) => {
                self.graph.as_object(object).filter(|&it| known.is_instance(it, field.class))?.at(field.offset)
            }
            None => known.classes[field.class].is_initialized().then_some(field.offset)?,
        };
        match known.constancy(id) {
            Constancy::Final => {}
            Constancy::Stable => return self.fold_stable(field.field_type, address, known.dimensions(id)),
            Constancy::CallSiteTarget if known.handles.retargetings() < MOST_RETARGETINGS => {
                self.assume(Assumption::CallSiteTargets)
            }
            Constancy::CallSiteTarget | Constancy::Variable => return None,
        }
        Some(self.constant(field.field_type.kind(), known.heap.load(field.field_type, address)))
    }

    /// A `@Stable` place is a constant once it is no longer zero.
    fn fold_stable(&mut self, stored: FieldType, address: u32, dimensions: u8) -> Option<ValueId> {
        let value = self.constant(stored.kind(), self.known.heap.load(stored, address));
        if self.graph.as_constant(value) == Some(Constant::zero(stored.kind())) {
            return None;
        }
        let stable = &mut self.graph.nodes[value].facts.stable_dimensions;
        *stable = dimensions.max(*stable);
        Some(value)
    }

    pub(super) fn store_field(&mut self, id: FieldId, object: Option<ValueId>, value: ValueId, volatile: bool) {
        let (field, (place, base)) = (*self.known.classes.field(id), self.address(id, object));
        let value = self.narrow(value, field.field_type);
        let store = self.append(Operation::Store(place), &[base, value], None);
        self.graph.nodes[store].facts.volatile = volatile || field.flags.is_volatile();
        // Knowing at once what a lambda has captured lets the calls that it makes on those values be inlined too.
        if self.allocated_in.get(&base) == Some(&self.here.block) && self.known.constancy(id) == Constancy::Final {
            self.final_fields.insert((base, place.offset), value);
        } else {
            self.final_fields.remove(&(base, place.offset));
        }
    }

    fn check_index(&mut self, array: ValueId, index: ValueId) -> Parsed<Protections> {
        self.null_check(array)?;
        let length = self.compute(Operation::Load(MemoryLocation::LENGTH), [array], Kind::Int);
        let within = Test(Condition::Below, index, length);
        self.check(within, TrapReason::RangeCheck, Failure::IndexOutOfBounds, &[index, length])
    }

    fn component(&self, array: ValueId) -> Option<ClassId> {
        self.known.classes[self.facts(array).class?].component()
    }

    pub(super) fn load_element(&mut self, element: FieldType, array: ValueId, index: ValueId) -> Parsed<ValueId> {
        let in_range = self.check_index(array, index)?;
        let (place, stable) = (element_place(element), self.graph.nodes[array].facts.stable_dimensions);
        if let (1.., Some(array), Some(index)) = (stable, self.graph.as_object(array), self.graph.as_int(index))
            && let Some(value) =
                self.fold_stable(element, array.at(place.offset + index as u32 * element.size()), stable - 1)
        {
            return Ok(value);
        }
        self.poll_before_access();
        let value = self.append_checked(Operation::Load(place), &[array, index], Some(element.kind()), &in_range);
        self.graph.nodes[value].facts = self.known.declared(self.component(array));
        Ok(value)
    }

    pub(super) fn store_element(
        &mut self,
        element: FieldType,
        array: ValueId,
        index: ValueId,
        value: ValueId,
    ) -> Parsed {
        let mut checks = self.check_index(array, index)?;
        let value = match element {
            FieldType::Reference => {
                checks.extend(self.check_store(array, value)?.iter());
                value
            }
            // One instruction serves byte and boolean arrays.
            FieldType::Byte if !fold::is_boolean(&self.graph, value) => {
                let is_boolean = self.exact_test(array, self.known.classes.primitive_array(FieldType::Boolean));
                let (bit, byte) = (self.narrow(value, FieldType::Boolean), self.narrow(value, element));
                self.select(is_boolean, bit, byte)
            }
            _ => self.narrow(value, element),
        };
        self.poll_before_access();
        self.append_checked(Operation::Store(element_place(element)), &[array, index, value], None, &checks);
        Ok(())
    }

    fn check_store(&mut self, array: ValueId, value: ValueId) -> Parsed<Protections> {
        match self.store_test(array, value)? {
            Some(test) => self.check(test, TrapReason::ArrayCheck, Failure::ArrayStore, &[value]),
            None => Ok(Protections::default()),
        }
    }

    /// The test that a value may be stored in an array, if it needs one. Arrays are covariant, so the array may be of
    /// a narrower type than the code says.
    pub(super) fn store_test(&mut self, array: ValueId, value: ValueId) -> Parsed<Option<Test>> {
        let node = &self.graph.nodes[value];
        let came_from_it =
            node.operation == Operation::Load(element_place(FieldType::Reference)) && node.inputs[0] == array;
        if came_from_it || self.graph.is_null(value) {
            return Ok(None);
        }
        // It seldom is, and for an `Object[]` that guard leaves nothing to check.
        if let Some(declared) = self.facts(array).class.filter(|_| !self.has_trapped(TrapReason::ArrayCheck)) {
            let test = self.exact_test(array, declared);
            self.guard(test, TrapReason::ArrayCheck, TrapAction::MaybeRecompile)?;
        }
        Ok(Some(match self.component(array).filter(|_| self.facts(array).exact) {
            Some(component) => self.instance_test(value, component, true),
            None => {
                let (array_class, own) = (self.class_of(array), self.class_of(value));
                let wanted = self.compute(
                    Operation::Load(MemoryLocation::immutable(class_record::ELEMENT)),
                    [array_class],
                    Kind::Int,
                );
                let not_null = Test(Condition::Ne, value, self.null());
                let actual = self.select(not_null, own, wanted);
                Test(Condition::Ne, self.compute(Operation::IsSubtype, [actual, wanted], Kind::Int), self.graph.int(0))
            }
        }))
    }
}
