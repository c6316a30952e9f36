//! The IR as text, both ways.
//!
//! ```text
//! b0(v0: reference {class=int[] non-null}, v1: int):
//!   v2 = load.int v0.length
//!   v3 = guard v1 <u v2  else range_check at Main::f@0 [v0 v1 _ | v1]
//!   v4 = load.int v0[v1]  needs v3
//!   v5 = add.int v4, 1
//!   v6 = convert.long v5
//!   v7 = mul.long v6, 3L
//!   return v7
//! ```
//!
//! A block is its name, its parameters and its operations. Arithmetic is spelt as its variant of `UnaryOp` or
//! `BinaryOp` in lower case (`tobyte`, `ushr`), a dot, and the kind of its result. Constants are written as in Java.
//!
//! Two spaces part a line's sections. `needs` lists the tests that make an operation safe (`ir/protection.rs`). A frame
//! state lists each frame's locals and then, after a bar, its operands. A dead slot is `_`.
//!
//! The *complete* form, which is the one that is read back, adds notes in braces for what a reader seldom wants: a
//! value's facts, a field's class, a trap's action. It leaves out only each node's origin.

mod expansion;
pub mod history;
mod parser;
mod printer;
mod spelling;

pub use printer::Listing;

use super::ir::{Condition, Graph, Structure};
use super::knowledge::Knowledge;
use super::passes::Optimiser;
use super::{Compilation, Options, checks};
use crate::classfile::{Kind, descriptor};
use crate::runtime::{ClassId, Runtime};

/// The complete text of finished code, without its locations.
pub fn write_ir(runtime: &Runtime, code: &Compilation) -> String {
    let mut graph = code.graph.clone();
    graph.objects = code.cells.iter().map(|&cell| runtime.heap.root(cell)).collect();
    complete_text(Knowledge { runtime, options: &Options::default() }, &graph)
}

/// Reads a graph, runs these passes on it, and writes it again. The verifier sees it before and after each.
pub fn rewrite_ir(runtime: &Runtime, text: &str, passes: &[&str]) -> Result<String, String> {
    let known = Knowledge { runtime, options: &Options::default() };
    let mut graph = parser::parse(known, text)?;
    checks::verify_graph(&graph, &Structure::of(&graph))?;
    for pass in passes {
        let after = Optimiser::run_one(graph, known, pass).ok_or_else(|| format!("there is no pass {pass}"))?;
        checks::verify_graph(&after.graph, &after.structure).map_err(|fault| format!("after {pass}, {fault}"))?;
        graph = after.graph;
    }
    Ok(complete_text(known, &graph))
}

fn complete_text(known: Knowledge, graph: &Graph) -> String {
    let structure = Structure::of(graph);
    Listing::new(known, graph, &structure).complete().lines().into_iter().map(|line| line + "\n").collect()
}

/// An operation or an access, as the text spells it.
fn lower_case(name: impl std::fmt::Debug) -> String {
    format!("{name:?}").to_lowercase()
}

/// A class as source code spells it. Null, which has no class, borrows one that is a subtype of nothing.
fn class_name(known: Knowledge, class: ClassId) -> String {
    match &known.classes[class] {
        _ if class == known.unrelated_class() => "no-class".into(),
        array if array.is_array() => descriptor::source_name(&array.name),
        _ => known.classes.class_name(class),
    }
}

fn relation(condition: Condition, kind: Kind) -> &'static str {
    // "Not less" is "greater or equal" only where there are no NaNs.
    match (condition, kind.is_floating()) {
        (Condition::Eq, _) => "==",
        (Condition::Ne, _) => "!=",
        (Condition::Lt, _) => "<",
        (Condition::Le, _) => "<=",
        (Condition::NotLt, true) => "!<",
        (Condition::NotLe, true) => "!<=",
        (Condition::NotLt, false) => ">=",
        (Condition::NotLe, false) => ">",
        (Condition::Below, _) => "<u",
        (Condition::NotBelow, _) => ">=u",
    }
}
