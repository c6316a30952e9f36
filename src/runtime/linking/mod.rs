//! From a name to something that can run: loading, linking and initialising (JVMS chapter 5).
//!
//! Any step may need Java code, such as a loader or a static initialiser. It then returns an `Interrupt`, and is tried
//! again when that code has run, so each step remembers what it has finished.
//!
//! The subject is recursive, and so are these modules in three places. Defining a class loads its supertypes, a test of
//! private access resolves the nest host, and a method handle is resolved from constants while being one itself.

mod loader_checks;

mod access;

mod defining;

mod loading;

mod verification;

mod initialization;

mod resolution;

mod handles;

pub use handles::Handles;
