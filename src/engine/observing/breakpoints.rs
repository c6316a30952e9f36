//! Where in the bytecode, and where in compiled code, the lines with breakpoints are.

use super::lines::{self, LoopTurn};
use crate::classfile::Bci;
use crate::compiler::ir::Origin;
use crate::engine::code::compiled::{CodeCache, Installed, Position};
use crate::runtime::{MethodId, Runtime};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

#[derive(Clone, Default)]
pub(super) struct Breakpoints {
    /// Source paths and lines.
    lines: BTreeSet<(String, u32)>,
    /// For each method that has been met, where a visit to one of those lines starts.
    starts: FxHashMap<MethodId, Vec<Bci>>,
    one_line_loops: FxHashMap<MethodId, Vec<Bci>>,
    /// How many compilations have been searched for a breakpoint, and whether one was found.
    searched: usize,
    are_in_compiled_code: bool,
}

impl Breakpoints {
    pub fn set(&mut self, lines: impl IntoIterator<Item = (String, u32)>) {
        self.lines = lines.into_iter().collect();
        self.starts.clear();
        (self.searched, self.are_in_compiled_code) = (0, false);
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn one_line_loops(&mut self, runtime: &Runtime, method: MethodId) -> &[Bci] {
        self.one_line_loops.entry(method).or_insert_with(|| lines::one_line_loops(runtime, method))
    }

    pub fn starts_in(&mut self, runtime: &Runtime, method: MethodId) -> &[Bci] {
        if !self.starts.contains_key(&method) {
            let starts = self.find_starts(runtime, method).unwrap_or_default();
            self.starts.insert(method, starts);
        }
        &self.starts[&method]
    }

    fn find_starts(&mut self, runtime: &Runtime, method: MethodId) -> Option<Vec<Bci>> {
        let (path, code) = (lines::source_path(runtime, method)?, runtime.classes.code(method)?);
        let mut starts = self.one_line_loops(runtime, method).to_vec();
        starts.extend(
            code.lines(&runtime.classes.file(runtime.classes.method(method).class).pool).map(|(start, _)| start),
        );
        let is_wanted = |line| self.lines.contains(&(path.clone(), line));
        starts.retain(|&start| runtime.classes.line_at(method, start).is_some_and(is_wanted));
        Some(starts)
    }

    fn is_on_breakpoint(&mut self, runtime: &Runtime, Origin { method, bci, .. }: Origin) -> bool {
        let starts = self.starts_in(runtime, method);
        starts.iter().any(|&start| runtime.classes.line_at(method, start) == runtime.classes.line_at(method, bci))
    }

    /// Whether compiled code that goes `from` one operation `to` another starts a visit to a line with a breakpoint.
    pub fn arrives(&mut self, runtime: &Runtime, code: &Installed, from: Option<Position>, to: Position) -> bool {
        let visit = |origin: Origin| (origin.site, runtime.classes.line_at(origin.method, origin.bci));
        let starts_visit = |origin: Origin| {
            let under_way = from.filter(|&from| code.chain_at(from).any(|it| visit(it) == visit(origin)));
            self.is_on_breakpoint(runtime, origin)
                && under_way.is_none_or(|from| {
                    let loops = self.one_line_loops(runtime, origin.method);
                    let [last, now] = [from, to].map(|at| LoopTurn::compiled(runtime, (code, at), origin, loops));
                    now.is_new_after(last)
                })
        };
        !code.is_join(to) && code.chain_at(to).any(starts_visit)
    }

    pub fn are_in_compiled_code(&mut self, runtime: &Runtime, cache: &CodeCache) -> bool {
        for installed @ Installed { compilation, program, .. } in cache.since(self.searched) {
            let mut methods = compilation.inlined.iter().chain([&compilation.method]);
            let mut origins = (0..program.len()).flat_map(|at| installed.chain_at(Position(at)));
            self.are_in_compiled_code |= methods.any(|&method| !self.starts_in(runtime, method).is_empty())
                && origins.any(|origin| self.is_on_breakpoint(runtime, origin));
        }
        self.searched = cache.ever_installed();
        self.are_in_compiled_code
    }
}
