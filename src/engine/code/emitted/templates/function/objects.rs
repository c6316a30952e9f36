//! The templates of fields, elements, allocation, type tests and locks.

use super::Function;
use crate::classfile::Kind::{self, Int, Reference};
use crate::compiler::ir::{Access, BinaryOp, Condition};
use crate::compiler::wasm::abi::Helper;
use crate::compiler::wasm::assembler::{Assembler, Operand};
use crate::engine::code::emitted::templates::shape::RecordShape;
use crate::engine::code::emitted::templates::template::Cause;
use crate::engine::code::interpreted::instruction::{Allocation, ByteElement, Element, Field, LONGEST_QUICK_ARRAY};
use crate::engine::code::interpreted::instruction::{ReferenceElement, Static, TypeTest};
use crate::frames::Slot;
use crate::heap::Cell;
use crate::heap::layout::*;
use wasm_encoder::{BlockType, ValType};

/// An address in the heap, and an offset from it.
type Place = (Operand, u32);

fn push_class(wasm: &mut Assembler, object: Operand) {
    wasm.push(object);
    wasm.load_int(CLASS_OFFSET);
}

impl Function<'_, '_> {
    fn field(&mut self, it: Field) -> Place {
        (self.object(it.object), it.offset)
    }

    /// The array stays in the first local, and the second has the address.
    fn element(&mut self, array: Slot, index: Slot, access: Access) -> Place {
        let (array, index, address) = (self.object(array), self.int(index), self.locals.second);
        self.stop_if(Cause::SlowPath, |wasm| {
            wasm.push(index);
            wasm.code().local_tee(address);
            wasm.push(array);
            wasm.load_int(LENGTH_OFFSET);
            wasm.code().i32_ge_u();
        });
        self.wasm.binary(BinaryOp::Shl, Operand::Local(Int, address), Operand::int(access.size().ilog2()));
        self.wasm.push(array);
        self.wasm.code().i32_add().local_set(address);
        (Operand::Local(Int, address), ELEMENTS_OFFSET)
    }

    pub fn load(&mut self, (base, offset): Place, access: Access, to: Slot) {
        self.set(to, access.kind(), |wasm| {
            wasm.push(base);
            wasm.load_heap(access, offset);
        });
    }

    /// A store of `None` is a boolean's.
    fn store(&mut self, (base, offset): Place, access: Option<Access>, from: Slot) {
        self.wasm.push(base);
        match access {
            Some(access) => self.wasm.push(self.slot(from, access.kind())),
            None => self.wasm.binary(BinaryOp::And, self.int(from), Operand::int(1)),
        }
        self.wasm.store_heap(access.unwrap_or(Access::Byte), offset);
    }

    fn store_in_object(&mut self, (base, offset): Place, access: Option<Access>, from: Slot) {
        self.store((base, offset), access, from);
        if access == Some(Access::Reference) {
            self.wasm.test(Condition::NotBelow, base, Operand::int(OLD_START));
            self.when(|function| {
                let address = |wasm: &mut Assembler| wasm.binary(BinaryOp::Add, base, Operand::int(offset));
                function.wasm.call_helper_with(Helper::Remember, address);
            });
        }
    }

    pub fn get_field(&mut self, it: Field, access: Access) {
        let field = self.field(it);
        self.load(field, access, it.value);
    }

    pub fn put_field(&mut self, it: Field, access: Option<Access>) {
        let field = self.field(it);
        self.store_in_object(field, access, it.value);
    }

    pub fn get_static(&mut self, it: Static, access: Access) {
        self.load((Operand::int(0), it.address), access, it.value);
    }

    pub fn put_static(&mut self, it: Static, access: Option<Access>) {
        self.store((Operand::int(0), it.address), access, it.value);
    }

    pub fn load_element(&mut self, it: Element, access: Access) {
        let element = self.element(it.array, it.index, access);
        self.load(element, access, it.value);
    }

    pub fn store_element(&mut self, it: Element, access: Access) {
        let element = self.element(it.array, it.index, access);
        self.store(element, Some(access), it.value);
    }

    pub fn store_byte(&mut self, it: ByteElement) {
        let element = self.element(it.array, it.index, Access::Byte);
        push_class(self.wasm, Operand::Local(Reference, self.locals.first));
        self.wasm.code().i32_const(it.boolean_array.0 as i32).i32_eq();
        self.when(|function| {
            function.store(element, None, it.value);
            function.wasm.code().else_();
            function.store(element, Some(Access::Byte), it.value);
        });
    }

    pub fn store_reference(&mut self, it: ReferenceElement) {
        let element = self.element(it.array, it.index, Access::Reference);
        let (array, value) = (Operand::Local(Reference, self.locals.first), self.reference(it.value));
        self.count_type(it.counters, value);
        self.wasm.push(value);
        self.when(|function| {
            function.require(|wasm| {
                wasm.call_helper_with(Helper::IsSubtype, |wasm| {
                    push_class(wasm, value);
                    push_class(wasm, array);
                    wasm.load_int(class_record::ELEMENT);
                });
            });
        });
        self.store_in_object(element, Some(Access::Reference), it.value);
    }

    pub fn new_instance(&mut self, it: Allocation) {
        let object = self.allocate(it.class, |wasm| wasm.push(Operand::int(it.size)));
        self.copy(it.result, object);
    }

    pub fn new_array(&mut self, it: Allocation) {
        let length = self.int(it.length);
        self.stop_if(Cause::SlowPath, |wasm| wasm.test(Condition::Below, Operand::int(LONGEST_QUICK_ARRAY), length));
        let array = self.allocate(it.class, |wasm| {
            wasm.binary(BinaryOp::Shl, length, Operand::int(it.size));
            wasm.code().i32_const(ELEMENTS_OFFSET as i32 + 7).i32_add().i32_const(!7).i32_and();
        });
        self.wasm.push(array);
        self.wasm.push(length);
        self.wasm.store_int(LENGTH_OFFSET);
        self.copy(it.result, array);
    }

    fn allocate(&mut self, class: Cell, size: impl FnOnce(&mut Assembler)) -> Operand {
        let (object, end, top) = (self.locals.first, self.locals.second, Operand::Fixed(Int, NURSERY_TOP.0));
        self.stop_if(Cause::SlowPath, |wasm| {
            wasm.push(top);
            wasm.code().local_tee(object);
            size(wasm);
            wasm.code().i32_add().local_tee(end);
            wasm.push(Operand::Fixed(Int, NURSERY_LIMIT.0));
            wasm.code().i32_gt_u();
        });
        self.wasm.assign(top, Operand::Local(Int, end));
        self.wasm.code().local_get(object).i32_const(class.0 as i32);
        self.wasm.store_int(CLASS_OFFSET);
        Operand::Local(Reference, object)
    }

    /// Profiles the test. Returns what pushes its verdict, which for null is `if_null`.
    fn type_test(&mut self, it: TypeTest, if_null: bool) -> impl FnOnce(&mut Assembler) + use<> {
        let (object, check_offset) =
            (self.reference(it.object), self.heap.get(it.class.at(class_record::CHECK_OFFSET)));
        let scratch = self.locals.second;
        self.count_type(it.counters, object);
        move |wasm| {
            wasm.push(object);
            wasm.open_if(BlockType::Result(ValType::I32));
            if wasm.is_in_itables(it.class) {
                push_class(wasm, object);
                wasm.code().local_set(scratch);
                wasm.search_itable(Operand::Local(Int, scratch), it.class, scratch);
            } else if check_offset == class_record::CHECK_CACHE {
                wasm.call_helper_with(Helper::IsSubtype, |wasm| {
                    push_class(wasm, object);
                    wasm.push(Operand::int(it.class.0));
                });
            } else {
                push_class(wasm, object);
                wasm.load_int(check_offset);
                wasm.code().i32_const(it.class.0 as i32).i32_eq();
            }
            wasm.code().else_().i32_const(if_null.into());
            wasm.close();
        }
    }

    pub fn check_cast(&mut self, it: TypeTest) {
        let passes = self.type_test(it, true);
        self.require(|wasm| passes(wasm));
    }

    pub fn instance_of(&mut self, it: TypeTest) {
        let is_instance = self.type_test(it, false);
        self.set(it.result, Kind::Int, |wasm| is_instance(wasm));
    }

    pub fn use_monitors(&mut self, helper: Helper, argument: Operand) {
        let monitors = self.shape.monitors;
        self.require(|wasm| {
            wasm.call_helper_with(helper, |wasm| {
                Self::push_address(wasm, RecordShape::MONITORS);
                wasm.push(Operand::int(monitors));
                wasm.push(argument);
            });
        });
    }

    /// The `java.lang.Class` of the method's own class.
    pub fn own_mirror(&self) -> Operand {
        let class = self.wasm.around.runtime.classes.holder(self.decoded.method).record;
        Operand::Fixed(Reference, self.heap.get(class.at(class_record::MIRROR_CELL)))
    }
}
