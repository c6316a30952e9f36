//! Source lines, as steps and breakpoints see them.
//!
//! Both stop once for each *visit* to a line. A visit begins when control comes from another line, and also at each
//! turn of a loop that lies wholly on the line. Which visit is under way follows from where the run is and where it
//! has just been, so it is the same however the run got there.

use super::code::Place;
use super::stepper::Position;
use super::{Engine, Installed};
use crate::classfile::{self, Bci};
use crate::compiler::ir::{Operation, Origin};
use crate::host::path;
use crate::runtime::{MethodId, Runtime, ThreadId};

/// The source of one of the program's methods, within the root of the sources: `game/Board.java`.
pub fn source_path(runtime: &Runtime, method: MethodId) -> Option<String> {
    let holder = Some(runtime.classes.holder(method)).filter(|holder| !holder.is_jdk())?;
    Some(path::join(
        path::parent(&holder.name),
        runtime.classes.file(runtime.classes.method(method).class).source_file()?,
    ))
}

/// The headers of the loops that begin and end on one line.
pub(super) fn one_line_loops(runtime: &Runtime, method: MethodId) -> Vec<Bci> {
    let pool = &runtime.classes.file(runtime.classes.method(method).class).pool;
    let Some(code) = runtime.classes.code(method) else { return Vec::new() };
    let is_one_line = |header: Bci, end: Bci| {
        let line = code.line_at(pool, header);
        code.lines(pool).all(|(start, other)| !(header..=end).contains(&start) || Some(other) == line)
    };
    let mut headers = Vec::new();
    for branch in classfile::decode(code, pool).unwrap_or_default() {
        headers.extend(branch.op.targets().filter(|&to| to <= branch.bci && is_one_line(to, branch.bci)));
    }
    headers
}

/// A line of the program's own code, in one activation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OwnLine {
    thread: ThreadId,
    depth: usize,
    /// The compilation, and the inlined call within it. So a change of tier starts a new visit.
    code: Option<(u32, Option<u32>)>,
    line: u32,
}

impl Installed {
    /// The lines that an operation is on: its own, and that of each call by which it was inlined.
    pub(super) fn chain_at(&self, at: Position) -> impl Iterator<Item = Origin> + Clone {
        self.compilation.chain(self.program.origin(&self.compilation, at))
    }

    /// Whether this operation only joins paths, and so comes from no bytecode.
    pub(super) fn is_join(&self, at: Position) -> bool {
        let ((block, index), graph) = (self.program.place(at), &self.compilation.graph);
        index == graph.blocks[block].nodes.len() && graph.blocks[block].exit_origin.is_none()
    }

    /// Whether this is the poll with which a turn of a loop, or the method, starts.
    pub(super) fn is_poll(&self, at: Position) -> bool {
        let node = self.program.node(&self.compilation, at);
        node.is_some_and(|node| self.compilation.graph.nodes[node].operation == Operation::Poll)
    }
}

impl Engine {
    /// The latest compilation that has this line's method in it but no operation from the line: the line only copies a
    /// value, say, or was never reached. A breakpoint there cannot stop that code.
    pub fn compilation_without(&self, runtime: &Runtime, path: &str, line: u32) -> Option<u32> {
        let has_line = |method: MethodId| {
            let pool = &runtime.classes.file(runtime.classes.method(method).class).pool;
            let mut lines = runtime.classes.code(method).into_iter().flat_map(|code| code.lines(pool));
            source_path(runtime, method).is_some_and(|it| it == path) && lines.any(|(_, it)| u32::from(it) == line)
        };
        let lacks_it = |installed: &&Installed| {
            let compilation = &installed.compilation;
            let all = compilation.inlined.iter().chain([&compilation.method]);
            let methods: Vec<MethodId> = all.copied().filter(|&method| has_line(method)).collect();
            let is_on_line =
                |at: Origin| methods.contains(&at.method) && runtime.classes.line_at(at.method, at.bci) == Some(line);
            let mut operations = (0..installed.program.len()).map(Position).filter(|&at| !installed.is_join(at));
            !methods.is_empty() && !operations.any(|at| installed.chain_at(at).any(is_on_line))
        };
        self.code.iter().rfind(lacks_it).map(|installed| installed.compilation.id)
    }

    /// The line that is running, if it is the program's, and whether a loop on that one line is starting a turn.
    pub fn own_line(&mut self, runtime: &Runtime) -> Option<(OwnLine, bool)> {
        let frame = self.innermost().filter(|frame| !runtime.classes.holder(frame.method).is_jdk())?;
        let (code, may_be_header) = match self.here()? {
            Place::Compiled { installed, at, .. } if installed.is_join(at) => return None,
            Place::Compiled { installed, at, .. } => {
                (Some((installed.compilation.id, installed.chain_at(at).next()?.site)), installed.is_poll(at))
            }
            _ => (None, true),
        };
        let line = runtime.classes.line_at(frame.method, frame.bci)?;
        let own = OwnLine { thread: self.thread, depth: self.walk_running().count(), code, line };
        Some((own, may_be_header && self.stepping.one_line_loops(runtime, frame.method).contains(&frame.bci)))
    }
}
