//! Where an interpreted frame's words are in its record.
//!
//! ```text
//! | position, code | the most monitors held, the monitors | the locals | the operands, the deepest last |
//! ```

use crate::classfile::{Op, decode_at};
use crate::compiler::wasm::abi::{self, frame_record};
use crate::engine::code::interpreted::Decoded;
use crate::frames::Slot;
use crate::runtime::Runtime;

pub struct RecordShape {
    /// See [`abi::frame_charge`].
    pub charge: u32,
    /// How many locks the frame can hold at once.
    pub monitors: u32,
    /// The slots of the locals that the method uses, in order.
    pub locals: Vec<Slot>,
    first_operand: Slot,
    operands: u32,
}

impl RecordShape {
    /// The word that counts how many monitors have been in use at once, which is how many a SPARC frame would have.
    pub const MONITORS: u32 = frame_record::word(0);

    pub(super) fn of(decoded: &Decoded, runtime: &Runtime) -> RecordShape {
        /// For an appendix, or for a result that the caller has no use for.
        const SPARE_OPERANDS: u32 = 2;
        /// About what the function's locals and parameters take of the host's stack.
        const WASM_LOCALS: u32 = 8;
        let (layout, method) = (&decoded.layout, runtime.classes.method(decoded.method));
        let (code, pool) = (runtime.classes.code(decoded.method), &runtime.classes.file(method.class).pool);
        let bytecode_at = |bci| {
            code.filter(|code| (bci as usize) < code.bytes.len()).and_then(|code| decode_at(code, pool, bci).ok())
        };
        let (mut locals, mut monitors) =
            (layout.parameter_slots().collect::<Vec<_>>(), method.flags.is_synchronized().into());
        for bytecode in std::iter::successors(bytecode_at(0), |last| bytecode_at(last.next)) {
            match bytecode.op {
                Op::Store(kind, local) | Op::Load(kind, local) => locals.push(layout.local(local, kind)),
                Op::MonitorEnter => monitors += 1,
                _ => {}
            }
        }
        locals.sort_unstable_by_key(|slot| slot.0);
        locals.dedup();
        let operands = u32::from(layout.max_stack) + SPARE_OPERANDS;
        let mut shape = RecordShape { charge: 0, monitors, locals, first_operand: layout.operand_word(0), operands };
        // On the virtual stack a frame may grow by its monitors, and be stretched by the arguments of a compiled callee.
        let virtual_bytes = layout.most_bytes() + 16 * monitors + 8 * operands;
        shape.charge = virtual_bytes.max(shape.offset(shape.first_operand) + 8).max(abi::charge_for(WASM_LOCALS));
        shape
    }

    /// Where the word of a local or an operand is.
    pub fn offset(&self, slot: Slot) -> u32 {
        let first_local = Self::MONITORS + 8 * self.monitor_words();
        match self.locals.binary_search_by_key(&slot.0, |local| local.0) {
            Ok(index) => first_local + 8 * index as u32,
            Err(_) => {
                let first_operand = first_local + 8 * (self.locals.len() as u32 + self.operands - 1);
                first_operand - self.first_operand.0.abs_diff(slot.0)
            }
        }
    }

    pub(super) fn monitor_words(&self) -> u32 {
        if self.monitors == 0 { 0 } else { 1 + self.monitors }
    }
}
