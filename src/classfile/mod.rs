//! Class files: parsing, bytecode, verification and reference maps.
