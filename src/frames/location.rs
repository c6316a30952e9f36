//! Where compiled code keeps its values. A compiled frame has no locals or operands, only registers and spill slots,
//! and each holds a plain `Value`: an int is the low half of its word.

use super::{Addr, Arch};
use crate::classfile::Kind;
use serde::{Deserialize, Serialize};

/// A register by its hardware number: 0 to 31 are the general ones, 32 to 63 the floating-point ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Register(pub u8);

impl Register {
    pub const COUNT: usize = 64;

    pub const fn floating(number: u8) -> Register {
        Register(32 + number)
    }

    pub const fn is_floating(self) -> bool {
        self.0 >= 32
    }

    /// The number within its own class.
    pub const fn number(self) -> u8 {
        self.0 % 32
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Location {
    Register(Register),
    /// One word of the frame, counted from 0.
    Spill(u32),
}

/// The registers that the compiler may hand out, best first. A call may overwrite every one of them.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub arch: Arch,
    pub general: &'static [Register],
    pub floating: &'static [Register],
}

impl Target {
    /// The same, with only the best so many registers of each kind.
    pub fn limited_to(self, registers: u32) -> Target {
        let best = |all: &'static [Register]| &all[..all.len().min(registers as usize)];
        Target { general: best(self.general), floating: best(self.floating), ..self }
    }

    pub fn registers_for(&self, kind: Kind) -> &'static [Register] {
        if is_floating(kind) { self.floating } else { self.general }
    }

    pub fn name(&self, location: Location) -> String {
        match location {
            Location::Register(register) => self.arch.convention().register_name(register),
            Location::Spill(slot) => format!("spill{slot}"),
        }
    }
}

pub(super) fn is_floating(kind: Kind) -> bool {
    matches!(kind, Kind::Float | Kind::Double)
}

pub(super) fn is_wide(kind: Kind) -> bool {
    matches!(kind, Kind::Long | Kind::Double)
}

/// The fixed shape of one compilation's frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CompiledLayout {
    /// Names the compilation, for a convention that keeps an id in the frame.
    pub id: u32,
    pub frame_bytes: u32,
    /// From the frame pointer to spill slot 0. Later slots are at higher addresses.
    pub spill_offset: i32,
    pub spills: u32,
}

/// Where the youngest frame's locations are, if it is compiled: each is a word offset from one of three bases.
#[derive(Clone, Copy, Debug)]
pub struct CompiledBases {
    pub general: Addr,
    pub floating: Addr,
    pub spills: Addr,
}

impl CompiledBases {
    #[inline]
    pub fn address(&self, location: Location) -> Addr {
        match location {
            Location::Register(register) if register.is_floating() => self.floating.words(register.number().into()),
            Location::Register(register) => self.general.words(register.number().into()),
            Location::Spill(slot) => self.spills.words(slot as i32),
        }
    }
}
