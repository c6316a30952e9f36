//! Register windows.
//!
//! The processor has a ring of eight windows, each with eight locals and eight ins; a window's outs are the next one's
//! ins. `save` turns the ring forwards and `restore` back, so a call moves no data until the ring is full. Then the
//! oldest window is *spilled* to the sixteen words at its own stack pointer, to be *filled* again on the way back.

use crate::frames::{Addr, Register, Words};

pub(super) const WINDOWS: u32 = 8;
pub(super) const WINDOW_WORDS: i32 = 16;
/// One window's ins always serve as the newest outs, and the current window is not counted.
pub(super) const MOST_RESTORABLE: u64 = WINDOWS as u64 - 2;
/// SP and FP are this much below the addresses that they stand for.
const BIAS: u32 = 2047;

const RING: Addr = Addr::REGISTERS;
pub(super) const GLOBALS: Addr = RING.words(WINDOWS as i32 * WINDOW_WORDS);
pub(super) const FLOATING: Addr = GLOBALS.words(8);
const CURRENT_WINDOW: Addr = FLOATING.words(32);
pub(super) const CAN_RESTORE: Addr = CURRENT_WINDOW.words(1);

pub(super) const fn out(number: u8) -> Register {
    Register(8 + number)
}

pub(super) const fn local(number: u8) -> Register {
    Register(16 + number)
}

pub(super) const fn input(number: u8) -> Register {
    Register(24 + number)
}

pub(super) const SP: Register = out(6);
pub(super) const FP: Register = input(6);

#[inline(always)]
pub(super) fn biased(at: Addr) -> u64 {
    (at.0 - BIAS).into()
}

#[inline(always)]
pub(super) fn unbiased(word: u64) -> Addr {
    Addr((word as u32).wrapping_add(BIAS))
}

/// One place in the ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Window(pub u32);

impl Window {
    #[inline(always)]
    pub fn current(words: &impl Words) -> Window {
        Window(words.get(CURRENT_WINDOW) as u32)
    }

    #[inline(always)]
    pub fn younger(self) -> Window {
        Window((self.0 + 1) % WINDOWS)
    }

    #[inline(always)]
    pub fn older(self, steps: u32) -> Window {
        Window((self.0 + WINDOWS - steps) % WINDOWS)
    }

    /// L0. The other locals and then the ins follow, in the order of a save area.
    #[inline(always)]
    pub fn start(self) -> Addr {
        RING.words(self.0 as i32 * WINDOW_WORDS)
    }

    /// The word that `register` names while this window is the current one.
    #[inline(always)]
    pub fn at(self, register: Register) -> Addr {
        let number = i32::from(register.0);
        match register.0 {
            0..8 => GLOBALS.words(number),
            8..16 => self.younger().start().words(number),
            16..32 => self.start().words(number - 16),
            _ => FLOATING.words(number - 32),
        }
    }

    #[inline(always)]
    pub fn sp(self, words: &impl Words) -> Addr {
        unbiased(words.get(self.at(SP)))
    }

    #[inline(always)]
    pub fn set_sp(self, words: &mut impl Words, sp: Addr) {
        words.set(self.at(SP), biased(sp));
    }

    #[inline(always)]
    fn spill(self, words: &mut impl Words) {
        copy_window(words, self.start(), self.sp(words));
    }
}

#[inline(always)]
fn copy_window(words: &mut impl Words, from: Addr, to: Addr) {
    for index in 0..WINDOW_WORDS {
        words.copy(from.words(index), to.words(index));
    }
}

/// Opens the window after `current`, with `sp` as its stack pointer.
#[inline(always)]
pub(super) fn save(words: &mut impl Words, current: Window, sp: Addr) -> Window {
    let restorable = words.get(CAN_RESTORE);
    if restorable == MOST_RESTORABLE {
        current.older(MOST_RESTORABLE as u32).spill(words);
    } else {
        words.set(CAN_RESTORE, restorable + 1);
    }
    let opened = current.younger();
    words.set(CURRENT_WINDOW, opened.0.into());
    opened.set_sp(words, sp);
    opened
}

/// Goes back to the window before `current`.
#[inline(always)]
pub(super) fn restore(words: &mut impl Words, current: Window) -> Window {
    let caller = current.older(1);
    let restorable = words.get(CAN_RESTORE);
    if restorable == 0 {
        copy_window(words, caller.sp(words), caller.start());
    } else {
        words.set(CAN_RESTORE, restorable - 1);
    }
    words.set(CURRENT_WINDOW, caller.0.into());
    caller
}

/// `flushw`: spills every window but the current one.
pub(super) fn flush(words: &mut impl Words) {
    let current = Window::current(words);
    for steps in 1..=words.get(CAN_RESTORE) as u32 {
        current.older(steps).spill(words);
    }
    words.set(CAN_RESTORE, 0);
}
