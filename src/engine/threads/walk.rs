//! Walking a stack, from the youngest frame to the oldest. The collector, stack traces and pictures all start here.

use super::Threads;
use crate::compiler::Source;
use crate::compiler::ir::{Constant, Graph, StateId};
use crate::engine::code::compiled::CodeId;
use crate::engine::code::emitted::Recorded;
use crate::engine::code::{Code, JavaFrame, ProgramPoint, marked};
use crate::frames::{Addr, Convention, Frame, Layout, Stack, Words};
use crate::heap::{Heap, Ref};
use crate::runtime::ThreadId;

#[derive(Clone)]
pub struct Walk<'a> {
    code: &'a Code,
    pub convention: &'static dyn Convention,
    pub stack: &'a Stack,
    /// The frame of the point that [`Iterator::next`] last returned.
    pub frame: Frame,
    point: Option<ProgramPoint<'a>>,
}

impl<'a> Iterator for Walk<'a> {
    type Item = ProgramPoint<'a>;

    fn next(&mut self) -> Option<ProgramPoint<'a>> {
        if let Some(callee) = self.point {
            self.convention.step_to_caller(self.stack, &mut self.frame, callee.kind());
        }
        // An entry frame interrupts its caller, which is therefore still *at* its instruction.
        let called = self.point.is_some_and(|callee| !matches!(callee, ProgramPoint::Entry));
        self.point = self.code.point(self.frame.pc, called);
        self.point
    }
}

impl Walk<'_> {
    /// The monitor words of this frame, which is interpreted, that hold an object. The oldest comes first.
    pub fn held_monitors(&self, layout: &Layout) -> impl Iterator<Item = Addr> {
        self.convention.monitors_of(self.stack, &self.frame, &layout.prologue).held(self.stack)
    }
}

impl Threads {
    /// `None` if the thread has no stack.
    pub fn walk<'a>(&'a self, code: &'a Code, thread: ThreadId) -> Option<Walk<'a>> {
        self.stack_of(thread).map(|stack| self.walk_stack(code, stack))
    }

    pub fn walk_running<'a>(&'a self, code: &'a Code) -> Walk<'a> {
        self.walk_stack(code, &self.stack)
    }

    fn walk_stack<'a>(&self, code: &'a Code, stack: &'a Stack) -> Walk<'a> {
        let convention = self.convention();
        Walk { code, convention, stack, frame: convention.youngest(stack), point: None }
    }

    /// Where the running thread's youngest frame is.
    #[inline]
    pub fn here<'a>(&self, code: &'a Code) -> Option<ProgramPoint<'a>> {
        code.point(self.stack.pc(), false)
    }

    /// A thread's activations, the innermost first. Those of running emitted code are included.
    pub fn java_frames<'a>(&'a self, code: &'a Code, thread: ThreadId) -> impl Iterator<Item = JavaFrame> + use<'a> {
        // Every exception comes this way, and `flat_map` would move the walk about at each step.
        let (mut walk, mut outer) = (self.walk(code, thread), None::<(&Graph, StateId)>);
        let (mut emitted, mut stale) = code.emitted.running_frames().filter(|_| thread == self.running).unzip();
        let point_of = |frame| match frame {
            Recorded::Compiled(id, at) => {
                ProgramPoint::Compiled { code: id, installed: &code.compiled[id], at, marked: false }
            }
            Recorded::Interpreted(method, pc) => {
                ProgramPoint::Interpreted { decoded: code.interpreted.fused(method), pc, calling: true }
            }
        };
        std::iter::from_fn(move || {
            let (graph, state) = loop {
                if let Some(next) = outer {
                    break next;
                }
                let recorded = emitted.as_mut().and_then(Iterator::next).map(point_of);
                match recorded.or_else(|| walk.as_mut()?.nth(stale.take().unwrap_or(0)))? {
                    ProgramPoint::Compiled { installed, at, .. } if let Some(safepoint) = installed.safepoint(at) => {
                        let graph = &installed.compilation.graph;
                        break (graph, graph.safepoints[safepoint].state);
                    }
                    ProgramPoint::Entry => {}
                    point => return point.activations().first().copied(),
                }
            };
            let state = &graph.states[state];
            outer = state.caller.map(|caller| (graph, caller));
            Some(JavaFrame { method: state.method, bci: state.bci, compiled: true })
        })
    }

    /// Each activation of a thread that has written its frames down, with the objects that it has locked. The innermost
    /// and the latest come first. An object whose allocation was removed has no lock to show.
    pub fn locked_objects(&self, code: &Code, heap: &Heap, thread: ThreadId) -> Vec<(JavaFrame, Vec<Ref>)> {
        let mut activations = Vec::new();
        let Some(mut walk) = self.walk(code, thread) else { return activations };
        while let Some(point) = walk.next() {
            let read = |at| Ref(walk.stack.get(at) as u32);
            let mut locked: Vec<Vec<Ref>> = Vec::new();
            match point {
                ProgramPoint::Interpreted { decoded, .. } => {
                    locked.push(walk.held_monitors(&decoded.layout).map(read).collect());
                }
                ProgramPoint::Compiled { installed, at, .. } if let Some(safepoint) = installed.safepoint(at) => {
                    let compilation = &installed.compilation;
                    let object = |&value| match compilation.source(safepoint, value) {
                        Source::At(location) => Some(read(walk.frame.location(&installed.layout, location))),
                        Source::Constant(Constant::Object(cell)) => Some(heap.root(compilation.cells[cell as usize])),
                        Source::Constant(_) | Source::Removed(_) => None,
                    };
                    let states = compilation.graph.frames(compilation.graph.safepoints[safepoint].state);
                    locked.extend(states.map(|state| state.monitors.iter().filter_map(object).collect()));
                }
                _ => {}
            }
            locked.iter_mut().for_each(|objects| objects.reverse());
            let locked = locked.into_iter().chain(std::iter::repeat(Vec::new()));
            activations.extend(point.activations().into_iter().zip(locked));
        }
        activations
    }

    /// Marks those of a thread's compiled frames whose code is chosen, and returns how many that is. Each is
    /// deoptimised when control comes back to it.
    pub fn mark_frames(&mut self, code: &Code, thread: ThreadId, chosen: impl Fn(CodeId) -> bool) -> u32 {
        let Some(mut walk) = self.walk(code, thread) else { return 0 };
        let mut return_slots = Vec::new();
        while let Some(point) = walk.next() {
            if matches!(point, ProgramPoint::Compiled { code, marked: false, .. } if chosen(code)) {
                return_slots.push(walk.frame.return_slot());
            }
        }
        let Some(stack) = self.stack_of_mut(thread) else { return 0 };
        for slot in &return_slots {
            slot.redirect(stack, marked(slot.pc));
        }
        return_slots.len() as u32
    }
}
