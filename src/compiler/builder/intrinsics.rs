//! Library methods that the compiler does itself, because the IR can say in a node or two what they mean.

use super::{Builder, Parsed};
use crate::classfile::Kind;
use crate::compiler::ir::{
    Access, Area, BinaryOp, Callee, Condition, Constant, Facts, MemoryLocation, Operation, UnaryOp, ValueId,
};
use crate::compiler::passes::fold::Test;
use crate::events::{TrapAction, TrapReason};
use crate::heap::layout::{CURRENT_THREAD_CELL, LOCK_OFFSET, class_record, lock};
use crate::runtime::{ClassId, MethodId};

/// A root cell that never changes, at the address that is the load's base.
const IN_CELL: MemoryLocation =
    MemoryLocation { area: Area::Immutable, access: Access::Reference, offset: 0, field: None };

impl Builder<'_, '_> {
    /// Appends the method's meaning and returns its result (any value, if it is void), or leaves the graph alone.
    pub(super) fn intrinsic(&mut self, method: MethodId, arguments: &[ValueId]) -> Parsed<Option<ValueId>> {
        let known = self.known;
        let (holder, info) = (known.classes.holder(method), known.classes.method_info(method));
        let result = info.signature.result_kind();
        Ok(match (&*holder.name, &*info.name, arguments) {
            ("java/lang/Math" | "java/lang/StrictMath", name, _) => self.math(name, arguments),
            ("java/lang/Integer" | "java/lang/Long" | "java/lang/Float" | "java/lang/Double", name, &[x]) => {
                bit_operation(name).zip(result).map(|(op, kind)| self.unary(op, x, kind))
            }
            ("java/lang/Object", "getClass", &[object]) => Some(self.mirror_of(object, method)),
            ("java/lang/Object", "hashCode", &[object]) | ("java/lang/System", "identityHashCode", &[object]) => {
                Some(self.identity_hash(object, method)?)
            }
            // The present method is asking, and the result is known if its caller is being compiled too.
            ("jdk/internal/reflect/Reflection", "getCallerClass", []) => {
                let caller =
                    self.callers.iter().map(|scope| scope.method).rfind(|&it| !known.classes.only_passes_calls_on(it));
                caller.map(|caller| self.object(known.mirror(known.classes.method(caller).class)))
            }
            ("java/lang/Class", name, _) => self.class_query(name, arguments)?,
            ("java/lang/Thread", "currentThread" | "currentCarrierThread", []) => {
                let (place, zero) = (MemoryLocation::control(CURRENT_THREAD_CELL.0), self.graph.int(0));
                let cell = self.append(Operation::Load(place), &[zero], Some(Kind::Int));
                Some(self.load_from_cell(cell, method))
            }
            ("jdk/internal/util/Preconditions", "checkIndex", &[index, length, _])
                if !self.has_trapped(TrapReason::RangeCheck) =>
            {
                let zero = self.graph.constant(Constant::zero(self.graph.kind(index)));
                for test in [Test(Condition::NotLt, length, zero), Test(Condition::Below, index, length)] {
                    self.guard(test, TrapReason::RangeCheck, TrapAction::MakeNotEntrant)?;
                }
                Some(index)
            }
            ("java/lang/invoke/MethodHandleImpl", "isCompileConstant", &[value]) => {
                Some(self.graph.int(self.graph.as_constant(value).is_some().into()))
            }
            ("java/lang/invoke/MethodHandleImpl", "profileBoolean", &[outcome, _]) => Some(outcome),
            ("java/lang/reflect/Array", "newArray" | "newInstance", &[component, length])
                if self.graph.kind(length) == Kind::Int && !self.has_trapped(TrapReason::RangeCheck) =>
            {
                let class = self.constant_class(component).and_then(|component| known.classes[component].array);
                class.map(|class| self.allocate(Operation::NewArray(class), class, &[length])).transpose()?
            }
            ("jdk/internal/misc/Unsafe", "allocateInstance", &[_, class]) => {
                let class = self.constant_class(class).filter(|&class| known.is_instantiable(class));
                class.map(|class| self.allocate(Operation::New(class), class, &[])).transpose()?
            }
            ("jdk/internal/misc/Unsafe", name, &[_, object, offset, ref values @ ..]) => {
                self.unsafe_access(name, [object, offset], values)?
            }
            _ => None,
        })
    }

    fn math(&mut self, name: &str, arguments: &[ValueId]) -> Option<ValueId> {
        let kind = self.graph.kind(*arguments.first()?);
        Some(match (name, arguments, kind.is_floating()) {
            ("sqrt", &[x], true) => self.unary(UnaryOp::Sqrt, x, kind),
            ("floor", &[x], true) => self.unary(UnaryOp::Floor, x, kind),
            ("ceil", &[x], true) => self.unary(UnaryOp::Ceil, x, kind),
            ("rint", &[x], true) => self.unary(UnaryOp::Rint, x, kind),
            ("abs", &[x], true) => self.unary(UnaryOp::Abs, x, kind),
            ("pow", &[x, y], true) if self.graph.as_constant(y) == Some(Constant::Double(2f64.to_bits())) => {
                self.binary(BinaryOp::Mul, [x, x])
            }
            ("min", &[x, y], true) => self.binary(BinaryOp::Min, [x, y]),
            ("max", &[x, y], true) => self.binary(BinaryOp::Max, [x, y]),
            ("abs", &[x], false) => {
                let (zero, negated) = (self.graph.constant(Constant::zero(kind)), self.unary(UnaryOp::Negate, x, kind));
                self.select(Test(Condition::Lt, x, zero), negated, x)
            }
            ("min", &[x, y], false) => self.select(Test(Condition::Lt, x, y), x, y),
            ("max", &[x, y], false) => self.select(Test(Condition::Lt, x, y), y, x),
            _ => return None,
        })
    }

    fn mirror_of(&mut self, object: ValueId, get_class: MethodId) -> ValueId {
        if let Some(class) = self.facts(object).exact_class() {
            return self.object(self.known.mirror(class));
        }
        let record = self.class_of(object);
        let cell =
            self.compute(Operation::Load(MemoryLocation::immutable(class_record::MIRROR_CELL)), [record], Kind::Int);
        self.load_from_cell(cell, get_class)
    }

    fn load_from_cell(&mut self, cell: ValueId, method: MethodId) -> ValueId {
        let object = self.append(Operation::Load(IN_CELL), &[cell], Some(Kind::Reference));
        self.graph.nodes[object].facts = Facts { non_null: true, ..self.known.result_facts(method) };
        object
    }

    /// The class that a value stands for, if it is a constant `java.lang.Class`.
    fn constant_class(&self, mirror: ValueId) -> Option<ClassId> {
        let mirror = self.graph.as_object(mirror)?;
        let is_mirror = &*self.known.classes[self.known.heap.class_of(mirror)].name == "java/lang/Class";
        is_mirror.then(|| self.known.class_of_mirror(mirror))
    }

    fn class_query(&mut self, name: &str, arguments: &[ValueId]) -> Parsed<Option<ValueId>> {
        let Some(class) = arguments.first().and_then(|&mirror| self.constant_class(mirror)) else { return Ok(None) };
        let record = &self.known.runtime.classes[class];
        let result = match (name, &arguments[1..]) {
            ("isArray", []) => Some(record.is_array()),
            ("isInterface", []) => Some(record.is_interface()),
            ("isPrimitive", []) => Some(record.is_primitive()),
            _ if record.is_primitive() => None,
            ("isAssignableFrom", &[other]) => {
                self.constant_class(other).map(|other| self.known.is_subtype(other, class))
            }
            ("isInstance", &[object]) => return Ok(Some(self.is_instance(object, class))),
            ("cast", &[object]) if !self.has_trapped(TrapReason::ClassCheck) => {
                let test = self.instance_test(object, class, true);
                let cast = self.guard(test, TrapReason::ClassCheck, TrapAction::MakeNotEntrant)?;
                self.learn_class(object, class, &cast);
                return Ok(Some(object));
            }
            _ => None,
        };
        Ok(result.map(|result| self.graph.int(result.into())))
    }

    /// An object that has been hashed before, and is not locked, has its hash in its header.
    fn identity_hash(&mut self, object: ValueId, method: MethodId) -> Parsed<ValueId> {
        let place = MemoryLocation { area: Area::Field, ..MemoryLocation::immutable(LOCK_OFFSET) };
        let word = self.append(Operation::Load(place), &[object], Some(Kind::Int));
        let [zero, tag_mask, shift] = [0, lock::TAG_MASK, lock::PAYLOAD_SHIFT].map(|it| self.graph.int(it as i32));
        let (tag, payload) = (self.binary(BinaryOp::And, [word, tag_mask]), self.binary(BinaryOp::Ushr, [word, shift]));
        let hash = self.select(Test(Condition::Eq, tag, zero), payload, zero);
        let (frame, unhashed) = (self.here.frame.clone(), self.fork(Test(Condition::Ne, hash, zero)));
        let quick = self.take_path_with(Some(hash));
        self.here = unhashed;
        let made = self.call(Callee::Direct(method), &[object], Some(Kind::Int))?;
        let slow = self.take_path_with(Some(made));
        self.merge(vec![quick, slow])?;
        Ok(std::mem::replace(&mut self.here.frame, frame).top())
    }
}

fn bit_operation(name: &str) -> Option<UnaryOp> {
    Some(match name {
        "numberOfLeadingZeros" => UnaryOp::LeadingZeros,
        "numberOfTrailingZeros" => UnaryOp::TrailingZeros,
        "bitCount" => UnaryOp::BitCount,
        "floatToRawIntBits" | "floatToIntBits" | "intBitsToFloat" => UnaryOp::Reinterpret,
        "doubleToRawLongBits" | "doubleToLongBits" | "longBitsToDouble" => UnaryOp::Reinterpret,
        _ => return None,
    })
}
