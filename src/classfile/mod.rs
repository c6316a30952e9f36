//! Class files: parsing, bytecode, verification and reference maps.

mod blob;

pub use blob::Blob;
