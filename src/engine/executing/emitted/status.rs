//! How an emitted function has ended.
//!
//! So that a normal return costs one comparison, that travels in the register which holds the fuel, as two values
//! that fuel never has. They are turned back here, and the meter never sees them.

use crate::compiler::wasm::abi::{FUEL_RANGE, THROWN, UNWINDING};

const _: () = assert!(THROWN < UNWINDING && UNWINDING < -FUEL_RANGE);

/// Unless the function has returned, its fuel is in the exchange.
#[derive(Clone, Copy)]
pub(super) enum Status {
    Returned { fuel: i32 },
    Thrown,
    Unwinding,
}

impl From<i32> for Status {
    #[inline(always)]
    fn from(word: i32) -> Status {
        match word {
            THROWN => Status::Thrown,
            UNWINDING => Status::Unwinding,
            fuel => Status::Returned { fuel },
        }
    }
}
