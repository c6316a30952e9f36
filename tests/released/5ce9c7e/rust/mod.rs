//! A course's crate: it names all that the four public modules offer, and runs programs through them.

mod enums;
mod own_host;
mod programs;
mod signatures;
mod structs;
