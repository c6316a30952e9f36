//! The virtual stack and its conventions.
