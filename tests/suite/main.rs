//! The tests that run Java. They share one binary, and so one link, one boot for each convention and one javac.

mod support;

mod bytecode;
mod linking;
mod mutation;
mod pragmas;
mod programs;
mod runtime;
mod verifier;
