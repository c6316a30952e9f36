//! Fields, elements, allocation, locks and type tests, as [`crate::heap::layout`] describes them.

use super::abi::Helper;
use super::assembler::{Assembler, Operand, at};
use super::function::Emitter;
use crate::classfile::Kind;
use crate::compiler::ir::{Access, Area, BinaryOp, Constant, MemoryLocation, Operation, ValueId};
use crate::heap::Cell;
use crate::heap::layout::*;
use crate::runtime::ClassId;
use wasm_encoder::BlockType;

const DEEPER: i32 = lock::DEPTH_ONE as i32;
const OWN_LOCK_WORD: Operand = Operand::Fixed(Kind::Int, CURRENT_LOCK_WORD.0);

impl Assembler<'_> {
    /// Whether the class is an interface that every instance has in its itable. Arrays have two that they do not list.
    pub fn is_in_itables(&self, record: Cell) -> bool {
        let runtime = self.around.runtime;
        let class = runtime.heap.class_at(record);
        runtime.classes[class].is_interface() && ![runtime.known.cloneable, runtime.known.serializable].contains(&class)
    }

    /// Pushes 1 if an object's class lists the interface, else 0. The local `entry` is left pointing to the pair.
    pub fn search_itable(&mut self, class: Operand, interface: Cell, entry: u32) {
        let (done, pair) = (self.open_with_int(), Operand::Local(Kind::Int, entry));
        self.push(class);
        self.load_int(class_record::ITABLE);
        self.code().local_set(entry);
        let again = self.open_loop();
        self.code().i32_const(1).local_get(entry);
        self.load_int(0);
        self.code().i32_const(interface.0 as i32).i32_eq();
        self.branch_if(done);
        self.code().drop().local_get(entry);
        self.load_int(0);
        self.binary(BinaryOp::Add, pair, Operand::int(8));
        self.code().local_set(entry);
        self.branch_if(again);
        self.close();
        self.code().i32_const(0);
        self.close();
    }
}

impl Emitter<'_, '_> {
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
        self.address(place, inputs);
        self.load_heap(place.access, place.offset);
    }

    pub fn store(&mut self, place: MemoryLocation, inputs: &[ValueId]) {
        let (&value, inputs) = inputs.split_last().expect("a store has a value");
        self.address(place, inputs);
        self.get(value);
        self.store_heap(place.access, place.offset);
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
        let bitmap = at(self.around.heap + BITMAP_START);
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
        self.expansion(node, |emitter| emitter.stop(emitter.safepoint_of(node)));
        self.young.insert(node);
    }

    pub fn new_multi_array(&mut self, node: ValueId, class: ClassId, lengths: &[ValueId]) {
        let lengths = self.operands(lengths);
        self.pass_arguments(&lengths);
        let (array, record) = (self.scratch(0), self.around.runtime.classes[class].record.0);
        self.call_helper(Helper::NewMultiArray, &[record, lengths.len() as u32].map(Operand::int));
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
            emitter.call_helper_on(Helper::TryLock, &[object]);
            emitter.code().i32_eqz();
            emitter.stop_if(node);
        });
        self.code().else_();
        self.get(object);
        self.push(OWN_LOCK_WORD);
        self.store_int(LOCK_OFFSET);
        self.close();
    }

    pub fn unlock(&mut self, object: ValueId) {
        let word = self.scratch(0);
        self.get(object);
        self.load_int(LOCK_OFFSET);
        self.code().local_tee(word);
        self.push(OWN_LOCK_WORD);
        self.code().i32_ne();
        self.open_if(BlockType::Empty);
        self.change_depth(object, -DEEPER, |emitter| emitter.call_helper_on(Helper::Unlock, &[object]));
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
        self.push(OWN_LOCK_WORD);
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
        let of_object = self.graph.nodes[sub].operation == Operation::Load(MemoryLocation::CLASS);
        let listed =
            self.graph.as_int(sup).map(|record| Cell(record as u32)).filter(|&it| of_object && self.is_in_itables(it));
        self.expansion(node, |emitter| match listed {
            Some(interface) => {
                let (class, entry) = (emitter.operand(sub), emitter.scratch(1));
                emitter.search_itable(class, interface, entry);
            }
            None => emitter.call_helper_on(Helper::IsSubtype, &[sub, sup]),
        });
    }

    fn call_helper_on(&mut self, helper: Helper, values: &[ValueId]) {
        let arguments = self.operands(values);
        self.call_helper(helper, &arguments);
    }
}
