//! The tests that run Java. They share one binary, and so one link, one boot for each convention and one javac.

#![cfg(not(target_arch = "wasm32"))]

mod support;

mod bytecode;
mod checks;
mod class_listing;
mod class_path;
mod command_line;
mod compare;
mod compiler;
mod course;
mod flags;
mod frames;
mod generator;
mod heap;
mod identities;
mod java_command;
mod javac;
mod launch;
mod limits;
mod linking;
mod module_order;
mod modules;
mod mutation;
mod packs;
mod pragmas;
mod profile;
mod programs;
mod projects;
mod races;
mod registers;
mod released;
mod replay;
mod runtime;
mod software;
mod stepping;
mod stopped;
mod trust;
mod verifier;
mod windows;
