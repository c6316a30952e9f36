//! Each browser's engine gets every operation that Siphon emits, and every way out of emitted code and back.
//! `tests/node` has the whole comparison.

use crate::comparison::compare_programs;
use crate::course::compile;

compare_programs! { "backends": EveryOperation LeavingAndReturning UnusedResults }
