//! Source lines, as steps and breakpoints see them.
//!
//! Both stop once for each *visit* to a line. A visit begins when control comes from another line, and also at each
//! turn of a loop that lies wholly on the line. Which visit is under way follows from where the run is and where it
//! has just been, so it is the same however the run got there.

use crate::classfile::{self, Bci};
use crate::compiler::ir::Origin;
use crate::engine::code::compiled::{CodeCache, Installed, Position};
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
    pub(super) thread: ThreadId,
    pub(super) depth: usize,
    /// The compilation, and the inlined call within it. So a change of tier starts a new visit.
    pub(super) code: Option<(u32, Option<u32>)>,
    pub(super) line: u32,
}

/// Where an operation stands among the turns of a loop, as far as visits to one line go.
#[derive(Clone, Copy, Debug, Default)]
pub struct LoopTurn {
    /// Whether the start of a turn here starts a new visit to the line.
    restarts_line: bool,
    /// For a turn that peeling or unrolling has copied, which one. Any other starts only at its loop's header.
    copy: Option<u16>,
    /// Whether this is an unrolled loop's own test, after which the same turn may start over in the post loop.
    is_main_test: bool,
}

impl LoopTurn {
    pub(super) fn interpreted(is_header_of_one_line_loop: bool) -> Self {
        Self { restarts_line: is_header_of_one_line_loop, ..Self::default() }
    }

    /// `place` is the operation's own bytecode, or a call by which that was inlined.
    pub(super) fn compiled(
        runtime: &Runtime,
        (code, at): (&Installed, Position),
        place: Origin,
        one_line_loops: &[Bci],
    ) -> Self {
        let own = code.program.origin(&code.compilation, at);
        let header = own.turn.map(|turn| code.compilation.graph.turns[usize::from(turn)]);
        let is_main_test = header == Some(own.original());
        let Some(header) = header.filter(|_| is_main_test || !code.is_poll(at)) else {
            return Self::interpreted(code.is_poll(at) && one_line_loops.contains(&place.bci));
        };
        let line = |origin: Origin| runtime.classes.line_at(origin.method, origin.bci);
        // The visit to a longer loop's first line began before the turn did, with the counter's step.
        let restarts_line = match place.site == header.site {
            true => one_line_loops.contains(&header.bci) || line(place) != line(header),
            false => code.compilation.chain(place).any(|caller| caller.site == header.site),
        };
        Self { restarts_line, copy: own.turn, is_main_test }
    }

    /// Whether coming here from the same line starts a new visit.
    pub fn is_new_after(self, last: LoopTurn) -> bool {
        self.restarts_line && if self.copy.is_some() { self.copy != last.copy } else { !last.is_main_test }
    }
}

/// The latest compilation that has this line's method in it but no operation from the line: the line only copies a
/// value, say, or was never reached. A breakpoint there cannot stop that code.
pub fn compilation_without(cache: &CodeCache, runtime: &Runtime, path: &str, line: u32) -> Option<u32> {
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
    cache.iter().rfind(lacks_it).map(|installed| installed.compilation.id)
}
