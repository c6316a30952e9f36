//! Labels for the words and registers of a SPARC frame.

use super::windows::{CAN_RESTORE, FP, MOST_RESTORABLE, SP, WINDOW_WORDS, WINDOWS, Window, local, unbiased};
use super::{C_FRAME_WORDS, EVEN_FLOATING, G5_METHOD, GARGS, I5_SAVED_SP, I7_CALL, LBCP, LESP, LLAST_SP, LLOCALS};
use super::{LMETHOD, LMONITORS, Sparc, calls, monitor_words, pointer};
use crate::events::{RegisterWindow, RegisterWindows, WordRole};
use crate::frames::{Addr, Claims, Convention, Frame, FrameKind, Named, Register, Stack, Words};

fn window_registers() -> impl Iterator<Item = Register> {
    (0..WINDOW_WORDS as u8).map(local)
}

pub(super) fn frame(stack: &Stack, frame: &Frame, kind: FrameKind, claims: &mut Claims) {
    for (index, register) in window_registers().enumerate() {
        claims.add(
            frame.low.words(index as i32),
            WordRole::SaveArea,
            format!("save area for {}", Sparc.register_name(register)),
        );
    }
    let mut link = |register: Register, name: &str, target: Option<Addr>| {
        claims.add(frame.register(register), WordRole::Link, name).points_to = target;
    };
    link(FP, "FP (biased)", Some(frame.fp));
    if frame.depth == 0 {
        link(SP, "SP (biased)", Some(frame.low));
    }
    if let FrameKind::Interpreted(_) = kind {
        for (register, name) in [(LESP, "Lesp"), (LLOCALS, "Llocals"), (LMONITORS, "Lmonitors")] {
            link(register, name, Some(pointer(stack, frame.register(register))));
        }
        for (register, name) in [(LLAST_SP, "Llast_SP"), (I5_SAVED_SP, "I5_savedSP")] {
            link(register, name, Some(unbiased(stack.get(frame.register(register)))));
        }
        link(LMETHOD, "Lmethod", None);
        claims.add(frame.register(LBCP), WordRole::Link, "Lbcp").names = Some(Named::Code { frame: frame.depth });
    }
    claims.add(frame.register(I7_CALL), WordRole::Link, "return address - 8").names =
        Some(Named::Code { frame: frame.depth + 1 });

    match kind {
        FrameKind::Compiled(_) => return,
        FrameKind::Interpreted(_) => {
            for (below, name) in (1..).zip(["d_scratch", "d_scratch", "l_scratch", "l_scratch", "padding", "oop_temp"])
            {
                claims.add(frame.fp.words(-below), WordRole::Unused, name);
            }
            let monitors = monitor_words(frame.fp, pointer(stack, frame.register(LMONITORS)));
            for (index, object) in monitors.all().enumerate() {
                claims.add(object.words(-1), WordRole::Monitor, format!("monitor {index} displaced header"));
            }
        }
        FrameKind::Entry => {
            for (register, at) in calls::saved_floating(frame.fp) {
                claims.add(at, WordRole::SavedRegister, format!("saved {}", Sparc.register_name(register)));
            }
        }
    }
    claims.add_run(frame.low.words(WINDOW_WORDS), (C_FRAME_WORDS - WINDOW_WORDS) as u32, WordRole::Unused, "home slot");
}

/// The current window's registers come first, under their plain names. Those of an older window carry its number.
pub(super) fn registers(stack: &Stack) -> Vec<(String, Addr)> {
    let current = Window::current(stack);
    let visible = [GARGS, G5_METHOD].into_iter().chain((8..32).map(Register)).chain(EVEN_FLOATING);
    let mut registers: Vec<_> = visible.map(|register| (Sparc.register_name(register), current.at(register))).collect();
    for steps in 1..=stack.get(CAN_RESTORE) as u32 {
        let window = current.older(steps);
        let name = |register| format!("w{}.{}", window.0, Sparc.register_name(register));
        registers.extend(window_registers().map(|register| (name(register), window.at(register))));
    }
    registers
}

pub(super) fn ring(stack: &Stack) -> RegisterWindows {
    let current = Window::current(stack);
    let can_restore = stack.get(CAN_RESTORE) as u32;
    let window = |number| {
        let depth = (current.0 + WINDOWS - number) % WINDOWS;
        RegisterWindow { frame: (depth <= can_restore).then_some(depth), first_register: Window(number).start().0 }
    };
    RegisterWindows {
        current: current.0,
        can_save: MOST_RESTORABLE as u32 - can_restore,
        can_restore,
        windows: (0..WINDOWS).map(window).collect(),
    }
}
