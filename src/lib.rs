//! Siphon: a JVM made of glass.
//!
//! The modules are listed from the bottom up, and each uses only those before it.

// The few modules that need it say so at their top, and docs/architecture.md lists them.
#![deny(unsafe_code)]

mod choice;

#[doc(hidden)]
pub mod classfile;

pub mod events;

pub mod host;

#[doc(hidden)]
pub mod library;

mod heap;

mod frames;

mod options;

mod runtime;

mod compiler;

mod engine;

mod natives;

pub mod vm;

pub mod course;

#[doc(hidden)]
pub mod compare;

#[doc(hidden)]
pub mod cli;

#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(target_arch = "wasm32")]
mod script;
