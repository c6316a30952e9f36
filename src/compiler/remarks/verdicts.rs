//! Setting the passes' notes against the finished graph, which alone says whether a thing is gone.

use crate::compiler::ir::{BlockId, Callee, Condition, Failure, Graph, Operation, Origin, Structure};
use crate::compiler::ir::{Terminator, ValueId};
use crate::compiler::passes::notes::{Gain, Note, Notes, Obstacle, Subject};
use crate::compiler::passes::why_exposed;
use crate::events::TrapReason;
use rustc_hash::FxHashMap;

/// One thing of the source, with all that became of its copies.
pub struct Thing {
    pub subject: Subject,
    pub origin: Origin,
    pub gains: Vec<Note<Gain>>,
    /// Why it is still there, if it is.
    pub obstacle: Option<Note<Obstacle>>,
    /// How many loops are around the deepest copy that is left.
    pub depth: u32,
    /// Whether the range check is still made as it was written, but before its loop.
    pub is_predicate: bool,
    /// Whether a loop is left of it, unrolled or not.
    pub still_loops: bool,
    /// Whether the lock's obstacle is that of its object's allocation.
    pub object_escapes: bool,
    has_main_loop: bool,
    deepest: Option<Survivor>,
    deepest_gain: u32,
    /// The last obstacle that any of its copies met.
    last_obstacle: Option<Note<Obstacle>>,
}

/// A copy that is in the finished code.
#[derive(Clone, Copy)]
enum Survivor {
    Node(ValueId),
    /// Its form tells why it is there.
    Evident(Obstacle),
}

struct Ledger<'g> {
    graph: &'g Graph,
    structure: &'g Structure,
    things: Vec<Thing>,
    places: FxHashMap<(Subject, Origin), usize>,
    obstacles: FxHashMap<ValueId, Note<Obstacle>>,
}

/// The allocations, locks and loops of a graph that has just been built.
pub fn written_in(graph: &Graph) -> impl Iterator<Item = (Subject, Origin)> {
    let is_entry_poll = |node: &ValueId| {
        graph.nodes[*node].operation == Operation::Poll && graph.blocks[Graph::ENTRY].nodes.contains(node)
    };
    let nodes = graph.nodes.indices().filter(move |node| !is_entry_poll(node));
    nodes.filter_map(|node| Some((Subject::of(graph, node)?, graph.nodes[node].origin)))
}

/// Judges each thing that was written, and each allocation that a pass has added.
pub fn judge(written: &[(Subject, Origin)], graph: &Graph, structure: &Structure, notes: &Notes) -> Vec<Thing> {
    let (things, places, obstacles) = Default::default();
    let mut ledger = Ledger { graph, structure, things, places, obstacles };
    for &(subject, origin) in written {
        ledger.add(subject, origin);
    }
    for improvement in &notes.improvements {
        if let Some(thing) = ledger.find(improvement.subject, improvement.origin) {
            thing.gains.push(improvement.note);
            thing.deepest_gain = thing.deepest_gain.max(improvement.depth);
        }
    }
    for &(node, note) in &notes.obstacles {
        ledger.obstacles.insert(node, note);
        if let Some(thing) = Subject::of(graph, node).and_then(|it| ledger.find(it, graph.nodes[node].origin)) {
            thing.last_obstacle = Some(note);
        }
    }
    structure.order.iter().for_each(|&block| ledger.search(block));
    for index in 0..ledger.things.len() {
        ledger.settle(index);
    }
    ledger.things
}

impl Ledger<'_> {
    fn add(&mut self, subject: Subject, origin: Origin) {
        let (origin, things) = (origin.original(), &mut self.things);
        self.places.entry((subject, origin)).or_insert_with(|| {
            things.push(Thing {
                subject,
                origin,
                gains: Vec::new(),
                obstacle: None,
                depth: 0,
                is_predicate: false,
                still_loops: false,
                object_escapes: false,
                has_main_loop: false,
                deepest: None,
                deepest_gain: 0,
                last_obstacle: None,
            });
            things.len() - 1
        });
    }

    fn find(&mut self, subject: Subject, origin: Origin) -> Option<&mut Thing> {
        self.places.get(&(subject, origin.original())).map(|&index| &mut self.things[index])
    }

    fn survives(&mut self, subject: Subject, origin: Origin, block: BlockId, survivor: Survivor) {
        let depth = self.structure.loops_around(block).count() as u32;
        if let Some(thing) = self.find(subject, origin).filter(|it| it.deepest.is_none() || depth > it.depth) {
            (thing.deepest, thing.depth) = (Some(survivor), depth);
        }
    }

    /// Finds the copies that are left in a block.
    fn search(&mut self, block: BlockId) {
        use Condition::{Below, NotBelow};
        let graph = self.graph;
        let check = |this: &mut Self, origin, why| {
            this.survives(Subject::RangeCheck, origin, block, Survivor::Evident(why));
        };
        for &node in &graph.blocks[block].nodes {
            let origin = graph.nodes[node].origin;
            match (Subject::of(graph, node), graph.nodes[node].operation) {
                (Some(Subject::Loop), _) if self.structure.loop_at(block).is_none() => {}
                (Some(Subject::Loop), _) => self.search_loop(block, node),
                (Some(subject @ Subject::Allocation(_)), _) if self.find(subject, origin).is_none() => {
                    self.add(subject, origin);
                    self.survives(subject, origin, block, Survivor::Evident(Obstacle::MadeAfterLoop));
                }
                (Some(subject), _) => self.survives(subject, origin, block, Survivor::Node(node)),
                (_, Operation::Guard(Below, _)) => {
                    self.find(Subject::RangeCheck, origin).into_iter().for_each(|thing| thing.is_predicate = true)
                }
                (_, Operation::Compare(Below | NotBelow) | Operation::Select(Below | NotBelow)) => {
                    check(self, origin, Obstacle::HasFailed)
                }
                // If a branch leads here, that has been found first.
                (_, Operation::Call(Callee::Raise(Failure::IndexOutOfBounds))) => {
                    check(self, origin, Obstacle::AlwaysFails)
                }
                _ => {}
            }
        }
        match (&graph.blocks[block].terminator, graph.blocks[block].exit_origin) {
            (Terminator::Branch { condition: Below | NotBelow, .. }, Some(origin)) => {
                check(self, origin, Obstacle::HasFailed)
            }
            (&Terminator::Deoptimize(trap, _, origin), _) if trap.reason == TrapReason::RangeCheck => {
                check(self, origin, Obstacle::AlwaysFails)
            }
            _ => {}
        }
    }

    /// Unrolling leaves a main loop and a post loop, and has noted an obstacle for every other loop.
    fn search_loop(&mut self, header: BlockId, poll: ValueId) {
        let origin = self.graph.nodes[poll].origin;
        let is_main = origin.turn.is_some_and(|turn| self.graph.turns[usize::from(turn)] == origin.original());
        let depth = self.structure.loops_around(header).count() as u32;
        if let Some(thing) = self.find(Subject::Loop, origin) {
            thing.depth = if thing.deepest.is_none() { thing.depth.max(depth) } else { thing.depth };
            (thing.still_loops, thing.has_main_loop) = (true, thing.has_main_loop || is_main);
        }
        if self.obstacles.contains_key(&poll) {
            self.survives(Subject::Loop, origin, header, Survivor::Node(poll));
        }
    }

    fn settle(&mut self, index: usize) {
        let thing = &self.things[index];
        let is_unrolled = || thing.gains.iter().any(|gain| matches!(gain.what, Gain::Unrolled(_)));
        let mut object_escapes = false;
        let obstacle = match (thing.deepest, thing.subject) {
            (None, _) if thing.still_loops && !thing.has_main_loop => {
                if is_unrolled() { Obstacle::NoMainLoop } else { Obstacle::Unexamined }.at(None)
            }
            (None, _) => return,
            (Some(Survivor::Evident(why)), _) => why.at(None),
            (Some(Survivor::Node(node)), Subject::Loop) => self.obstacle_of(node),
            _ if thing.deepest_gain > thing.depth => Obstacle::OutsideLoopOnly.at(None),
            (Some(Survivor::Node(lock)), Subject::Lock | Subject::MethodLock) => {
                let object = self.graph.nodes[lock].inputs[0];
                object_escapes = matches!(Subject::of(self.graph, object), Some(Subject::Allocation(_)));
                if object_escapes { self.obstacle_of(object) } else { Obstacle::SharedObject.at(None) }
            }
            (Some(Survivor::Node(node)), _) => self.obstacle_of(node),
        };
        (self.things[index].obstacle, self.things[index].object_escapes) = (Some(obstacle), object_escapes);
    }

    /// A copy that was made after the pass had decided has no note of its own, and shares its original's.
    fn obstacle_of(&self, node: ValueId) -> Note<Obstacle> {
        let of_original = || {
            let key = (Subject::of(self.graph, node)?, self.graph.nodes[node].origin.original());
            self.things[*self.places.get(&key)?].last_obstacle
        };
        match self.obstacles.get(&node).copied().or_else(of_original) {
            Some(note) if matches!(note.what, Obstacle::Merged) => self.escape_after_merges(node).unwrap_or(note),
            note => note.unwrap_or(Obstacle::Unexamined.at(None)),
        }
    }

    /// Escape analysis stops at a merge with some other object. If what comes of the merge escapes, that is the
    /// better reason, since parting the two objects would not help.
    fn escape_after_merges(&self, object: ValueId) -> Option<Note<Obstacle>> {
        let (graph, mut names) = (self.graph, vec![object]);
        for block in self.structure.order.iter().map(|&block| &graph.blocks[block]) {
            for &id in &block.nodes {
                let node = &graph.nodes[id];
                let Some(&name) = node.inputs.iter().rfind(|input| names.contains(input)) else { continue };
                let note = why_exposed(graph, node, name);
                match note.what {
                    Obstacle::Passed(_) | Obstacle::Stored { .. } => return Some(note),
                    Obstacle::Merged if node.inputs[2..].contains(&name) => names.push(id),
                    _ => {}
                }
            }
            match &block.terminator {
                Terminator::Return(Some(value)) if names.contains(value) => {
                    return Some(Obstacle::Returned.at(block.exit_origin));
                }
                Terminator::Jump(next, arguments) => {
                    let passed = arguments.iter().zip(&graph.blocks[*next].parameters);
                    names.extend(Vec::from_iter(passed.filter(|it| names.contains(it.0)).map(|it| *it.1)));
                }
                _ => {}
            }
        }
        None
    }
}
