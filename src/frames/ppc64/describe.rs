//! Labels for the words of a PPC64 frame.

use super::{FP, HEADER_BYTES, ID_OFFSET, Ppc64, RETURN_OFFSET, saved_registers};
use crate::events::WordRole;
use crate::frames::{Claims, Convention, Frame, FrameKind, Named};

pub(super) fn frame(frame: &Frame, kind: FrameKind, claims: &mut Claims) {
    let fp = frame.fp;
    claims.add(fp, WordRole::Link, "caller's FP").points_to = Some(frame.high);
    claims.add(fp.bytes(ID_OFFSET), WordRole::Link, "method id");
    if frame.depth == 0 {
        claims.add(FP, WordRole::Link, "FP").points_to = Some(fp);
        claims.add(fp.bytes(RETURN_OFFSET), WordRole::Unused, "return address, once this method calls");
    } else {
        claims.add(fp.bytes(RETURN_OFFSET), WordRole::Link, "return address").names =
            Some(Named::Code { frame: frame.depth });
    }

    let mut saved_from = frame.high;
    for (register, at) in saved_registers(fp, frame.high, kind) {
        claims.add(at, WordRole::SavedRegister, format!("saved {}", Ppc64.register_name(register)));
        saved_from = saved_from.min(at);
    }
    let excess = fp.bytes(HEADER_BYTES as i32);
    let excess_end = match kind {
        FrameKind::Interpreted(layout) => {
            let empty_stack = frame.high.bytes(layout.operand_word(0).0 + 8);
            let locals = i32::from(layout.prologue.locals);
            for index in 0..locals {
                claims.add(empty_stack.words(locals - 1 - index), WordRole::Unused, format!("home of local {index}"));
            }
            empty_stack.words(-i32::from(layout.max_stack))
        }
        FrameKind::Compiled(layout) => fp.bytes(layout.spill_offset),
        FrameKind::Entry => saved_from,
    };
    claims.add_run(excess, (excess_end.0 - excess.0) / 8, WordRole::Unused, "excess argument");
}
