//! A function that finds out how deep emitted code may go on the host's stack.
//!
//! No engine says how large its stack is, nor how much of it a frame takes, and both differ several times over. So the
//! probe has the shape of an emitted method, is charged as one is, and calls itself until the host objects.

use super::Batch;
use super::abi::{self, Signature, exchange};
use super::assembler::{FUEL, Operand, TOP};
use crate::classfile::Kind;
use wasm_encoder::{BlockType, ValType};

impl Batch<'_> {
    /// Adds `(top, fuel) -> fuel`, with so many values that live across its call. Each frame writes its `top` to the
    /// exchange's `YOUNGEST`, and calls the next while that is above zero.
    pub fn add_probe(&mut self, values: u32, slot: u32) {
        let places = (0..values)
            .map(|index| (FUEL + 1 + index, Operand::Exchanged(Kind::Long, exchange::ARGUMENTS + 8 * index)));
        self.add_function("probe", &Signature::RESUMING, vec![ValType::I64; values as usize], slot, |probe| {
            probe.exchange(exchange::YOUNGEST, Operand::TOP);
            probe.code().local_get(TOP).i32_const(0).i32_gt_s();
            probe.open_if(BlockType::Empty);
            for (local, place) in places.clone() {
                probe.push(place);
                probe.code().local_set(local);
            }
            let type_index = probe.module.types.method(&Signature::RESUMING);
            probe.code().local_get(TOP).i32_const(abi::charge_for(values) as i32).i32_sub().local_get(FUEL);
            probe.code().i32_const(slot as i32).call_indirect(0, type_index).local_set(FUEL);
            for (local, place) in places {
                probe.assign(place, Operand::Local(Kind::Long, local));
            }
            probe.close();
            probe.push(Operand::FUEL);
        });
    }
}
