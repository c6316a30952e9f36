//! Sizing a baseline frame, and giving registers to its locals: one pass in index order, first come first served.

use super::{FIRST_FLOATING_LOCAL, FIRST_GENERAL_LOCAL, FLOATING_ARGUMENTS, GENERAL_ARGUMENTS, HEADER_BYTES};
use crate::frames::location::{is_floating, is_wide};
use crate::frames::{Addr, Layout, LocalUse, MethodShape, MonitorWords, Prologue, Register, Slot};

const GENERAL_LOCALS: u8 = 16;
const FLOATING_LOCALS: u8 = 18;

/// Room for the arguments that find no register, if a call has `arguments` of them in all.
pub(super) fn excess_bytes(arguments: u32) -> u32 {
    8 * arguments.saturating_sub(GENERAL_ARGUMENTS.into())
}

struct RegisterSupply {
    first: Register,
    size: u8,
    used: u8,
}

impl RegisterSupply {
    fn take(&mut self) -> Option<Slot> {
        (self.used < self.size).then(|| {
            self.used += 1;
            Slot(8 * i32::from(self.first.0 + self.used - 1))
        })
    }
}

pub(super) fn interpreted(shape: &MethodShape) -> Layout {
    let supply = |first, size| RegisterSupply { first, size: if shape.no_registers { 0 } else { size }, used: 0 };
    let mut supplies = [supply(FIRST_GENERAL_LOCAL, GENERAL_LOCALS), supply(FIRST_FLOATING_LOCAL, FLOATING_LOCALS)];
    let mut registers = vec![[None; 2]; shape.locals.len()];

    let mut index = 0;
    let mut all_parameters_in_registers = true;
    for &kind in &shape.parameters {
        let class = usize::from(is_floating(kind));
        registers[index][class] = supplies[class].take();
        all_parameters_in_registers &= registers[index][class].is_some();
        index += 1 + usize::from(is_wide(kind));
    }
    let arguments_fit = supplies[0].used <= GENERAL_ARGUMENTS && supplies[1].used <= FLOATING_ARGUMENTS;
    // A parameter's index that is later reused for the other class of value gets no register: it uses its home slot.
    for (places, &LocalUse { general, floating }) in registers.iter_mut().zip(&shape.locals).skip(index) {
        for (class, wanted) in [general, floating].into_iter().enumerate() {
            if wanted {
                places[class] = supplies[class].take();
            }
        }
    }
    let (saved_general, saved_floating) = if shape.saves_all_registers {
        (GENERAL_LOCALS, FLOATING_LOCALS)
    } else {
        (supplies[0].used, supplies[1].used)
    };

    let operands = u32::from(shape.max_stack) + u32::from(shape.passes_appendix);
    let empty_stack = HEADER_BYTES + excess_bytes(operands) + 8 * operands;
    let start_local = empty_stack + 8 * shape.locals.len() as u32;
    let save_offset = start_local + 8 * u32::from(shape.monitors);
    let frame_bytes = save_offset + 8 * u32::from(saved_general + saved_floating);
    let in_frame = |offset: u32| Slot(offset as i32 - frame_bytes as i32);
    let regular = all_parameters_in_registers && arguments_fit;
    Layout {
        prologue: Prologue {
            frame_bytes,
            save_offset,
            saved_general,
            saved_floating,
            irregular: u16::from(!regular),
            monitors: shape.monitors,
            ..shape.prologue()
        },
        parameters: shape.parameters.clone(),
        max_stack: shape.max_stack,
        locals: (1..)
            .zip(registers)
            .map(|(end, places)| places.map(|slot| slot.unwrap_or(in_frame(start_local - 8 * end))))
            .collect(),
        first_operand: in_frame(empty_stack - 8),
        wide_value_at: 0,
    }
}

#[inline]
pub(super) fn monitor_words(fp: Addr, method: &Prologue) -> MonitorWords {
    MonitorWords {
        oldest: fp.bytes(method.save_offset as i32).words(-1),
        count: method.monitors.into(),
        words_apart: 1,
    }
}
