//! Fields, elements, allocation, locks and type tests, as [`crate::heap::layout`] describes them.

use super::abi::{Helper, exchange};
use super::function::{self, Emitter};
use crate::classfile::Kind;
use crate::compiler::ir::{Access, Area, Constant, MemoryLocation, ValueId};
use crate::heap::layout::*;
use crate::runtime::ClassId;
use wasm_encoder::{BlockType, MemArg};

const DEEPER: i32 = lock::DEPTH_ONE as i32;

impl Emitter<'_> {
    /// Pushes a place's address, but for its offset.
    fn address(&mut self, place: MemoryLocation, inputs: &[ValueId]) {
        self.get(inputs[0]);
        if let Some(&index) = inputs.get(1) {
            self.get(index);
            if place.access != Access::Byte {
                self.code().i32_const(place.access.size().ilog2() as i32).i32_shl();
            }
            self.code().i32_add();
        }
    }

    pub fn load(&mut self, place: MemoryLocation, inputs: &[ValueId]) {
        let offset = self.around.heap + place.offset;
        self.address(place, inputs);
        function::load(&mut self.code(), place.access, offset);
    }

    pub fn store(&mut self, place: MemoryLocation, inputs: &[ValueId]) {
        let (&value, inputs) = inputs.split_last().expect("a store has a value");
        let offset = self.around.heap + place.offset;
        self.address(place, inputs);
        self.get(value);
        function::store(&mut self.code(), place.access, offset);
        let is_null = self.graph.as_constant(value) == Some(Constant::Null);
        if place.access == Access::Reference
            && place.area != Area::Static
            && !is_null
            && !self.young.contains(&inputs[0])
        {
            self.write_barrier(place, inputs, value);
        }
    }

    fn write_barrier(&mut self, place: MemoryLocation, inputs: &[ValueId], value: ValueId) {
        let (address, byte) = (self.scratch(0), self.scratch(1));
        let bitmap = MemArg { offset: (self.around.heap + BITMAP_START).into(), align: 0, memory_index: 0 };
        self.get(inputs[0]);
        self.code().i32_const(OLD_START as i32).i32_ge_u();
        self.open_if(BlockType::Empty);
        self.get(value);
        self.code().i32_const(1).i32_sub().i32_const(NURSERY_END as i32 - 1).i32_lt_u();
        self.open_if(BlockType::Empty);
        self.address(place, inputs);
        let mut code = self.code();
        code.i32_const(place.offset as i32).i32_add().local_tee(address).i32_const(5).i32_shr_u().local_tee(byte);
        code.i32_const(1).local_get(address).i32_const(2).i32_shr_u().i32_const(7).i32_and().i32_shl();
        code.local_get(byte).i32_load8_u(bitmap).i32_or().i32_store8(bitmap);
        self.close();
        self.close();
    }

    /// An allocation's slow path may collect, and so is the stepper's to run.
    pub fn allocate(&mut self, node: ValueId) {
        self.expansion(node, |emitter| emitter.stop_at(node));
        self.young.insert(node);
    }

    pub fn new_multi_array(&mut self, node: ValueId, class: ClassId, lengths: &[ValueId]) {
        for (offset, &length) in (exchange::ARGUMENTS..).step_by(8).zip(lengths) {
            self.store_exchange(offset, Kind::Int, |emitter| emitter.get(length));
        }
        let (array, record) = (self.scratch(0), self.around.runtime.classes[class].record.0);
        self.call_helper(Helper::NewMultiArray, |emitter| {
            emitter.code().i32_const(record as i32).i32_const(lengths.len() as i32);
        });
        self.code().local_tee(array).i32_eqz();
        self.stop_if(node);
        self.code().local_get(array);
    }

    pub fn lock(&mut self, node: ValueId, object: ValueId) {
        let word = self.scratch(0);
        self.get(object);
        self.load_int(LOCK_OFFSET);
        self.code().local_tee(word);
        self.open_if(BlockType::Empty);
        self.change_depth(object, DEEPER, |emitter| {
            emitter.call_helper(Helper::TryLock, |emitter| emitter.get(object));
            emitter.code().i32_eqz();
            emitter.stop_if(node);
        });
        self.code().else_();
        self.get(object);
        self.load_fixed(CURRENT_LOCK_WORD.0);
        self.store_int(LOCK_OFFSET);
        self.close();
    }

    pub fn unlock(&mut self, object: ValueId) {
        let word = self.scratch(0);
        self.get(object);
        self.load_int(LOCK_OFFSET);
        self.code().local_tee(word);
        self.load_fixed(CURRENT_LOCK_WORD.0);
        self.code().i32_ne();
        self.open_if(BlockType::Empty);
        self.change_depth(object, -DEEPER, |emitter| {
            emitter.call_helper(Helper::Unlock, |emitter| emitter.get(object))
        });
        self.code().else_();
        self.get(object);
        self.code().i32_const(0);
        self.store_int(LOCK_OFFSET);
        self.close();
    }

    /// Adds to the lock word in the first scratch local, if the result is still a thin lock of this thread's.
    fn change_depth(&mut self, object: ValueId, by: i32, otherwise: impl FnOnce(&mut Self)) {
        let word = self.scratch(0);
        self.code().local_get(word).i32_const(!lock::DEPTH_MASK as i32).i32_and();
        self.load_fixed(CURRENT_LOCK_WORD.0);
        self.code().i32_ne();
        if by > 0 {
            self.code().local_get(word).i32_const(lock::DEPTH_MASK as i32).i32_and();
            self.code().i32_const(lock::DEPTH_MASK as i32).i32_eq().i32_or();
        }
        self.expect(false);
        self.open_if(BlockType::Empty);
        otherwise(self);
        self.code().else_();
        self.get(object);
        self.code().local_get(word).i32_const(by).i32_add();
        self.store_int(LOCK_OFFSET);
        self.close();
    }

    pub fn is_subtype(&mut self, node: ValueId, sub: ValueId, sup: ValueId) {
        self.expansion(node, |emitter| {
            emitter.call_helper(Helper::IsSubtype, |emitter| {
                emitter.get(sub);
                emitter.get(sup);
            });
        });
    }
}
