//! A function that finds out how deep emitted code may go on the host's stack.
//!
//! No engine says how large its stack is, nor how much of it a frame takes, and both differ several times over. So the
//! probe has the shape of an emitted method, is charged as one is, and calls itself until the host objects.

use super::Batch;
use super::abi::{self, exchange};
use super::function::{FUEL, TOP, load, store};
use crate::compiler::ir::Access;
use wasm_encoder::{BlockType, Function, ValType};

impl Batch<'_> {
    /// Adds `(top, fuel) -> fuel`, with so many values that live across its call. Each frame writes its `top` to the
    /// exchange's `YOUNGEST`, and calls the next while that is above zero.
    pub fn add_probe(&mut self, values: u32, slot: u32) {
        let (start, type_index) = (self.around.exchange, self.types.of_loop());
        let places = (0..values).map(|index| (FUEL + 1 + index, start + exchange::ARGUMENTS + 8 * index));
        let mut function = Function::new([(values, ValType::I64)]);
        let mut code = function.instructions();
        store(code.i32_const(0).local_get(TOP), Access::Int, start + exchange::YOUNGEST);
        code.local_get(TOP).i32_const(0).i32_gt_s().if_(BlockType::Empty);
        for (local, address) in places.clone() {
            load(code.i32_const(0), Access::Long, address);
            code.local_set(local);
        }
        code.local_get(TOP).i32_const(abi::charge_for(values) as i32).i32_sub().local_get(FUEL);
        code.i32_const(slot as i32).call_indirect(0, type_index).local_set(FUEL);
        for (local, address) in places {
            store(code.i32_const(0).local_get(local), Access::Long, address);
        }
        code.end().local_get(FUEL).end();
        self.push(type_index, &function, slot);
    }
}
