//! Walking a stack, from the youngest frame to the oldest. The collector, stack traces and pictures all start here.

use super::Engine;
use super::code::Place;
use crate::classfile::Bci;
use crate::compiler::ir::{Graph, StateId};
use crate::events::{Activation, Site};
use crate::frames::{Addr, Frame, Layout, Stack};
use crate::runtime::{MethodId, Runtime, ThreadId};
use smallvec::{SmallVec, smallvec};

/// One activation of a method, whether or not it has a frame to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JavaFrame {
    pub method: MethodId,
    pub bci: Bci,
    pub compiled: bool,
}

impl JavaFrame {
    pub fn describe(self, runtime: &Runtime) -> Activation {
        let Site { method, descriptor, loader_id, bci, line } = runtime.classes.site(self.method, self.bci);
        let source_file =
            runtime.classes.file(runtime.classes.method(self.method).class).source_file().map(str::to_owned);
        Activation {
            method,
            descriptor,
            loader_id,
            bci,
            line,
            source_file,
            jdk: runtime.classes.holder(self.method).is_jdk(),
        }
    }
}

pub(super) struct Walk<'e> {
    engine: &'e Engine,
    pub stack: &'e Stack,
    /// The frame of the place that [`Iterator::next`] last gave.
    pub frame: Frame,
    place: Option<Place<'e>>,
}

impl<'e> Iterator for Walk<'e> {
    type Item = Place<'e>;

    fn next(&mut self) -> Option<Place<'e>> {
        if let Some(callee) = self.place {
            self.engine.convention().step_to_caller(self.stack, &mut self.frame, callee.kind());
        }
        // An entry frame interrupts its caller, which is therefore still *at* its instruction.
        let called = self.place.is_some_and(|callee| !matches!(callee, Place::Entry));
        self.place = self.engine.place(self.frame.pc, called);
        self.place
    }
}

impl Walk<'_> {
    /// The monitor words of this frame, which is interpreted, that hold an object. The oldest comes first.
    pub fn held_monitors(&self, layout: &Layout) -> impl Iterator<Item = Addr> {
        self.engine.convention().monitors_of(self.stack, &self.frame, &layout.prologue).held(self.stack)
    }
}

impl Place<'_> {
    /// The innermost first.
    pub(super) fn activations(self) -> SmallVec<[JavaFrame; 4]> {
        match self {
            Place::Interpreted { decoded, pc, .. } => {
                smallvec![JavaFrame { method: decoded.method, bci: decoded.point(pc).bci(), compiled: false }]
            }
            Place::Compiled { installed, at, .. } => {
                let (compilation, compiled) = (&installed.compilation, true);
                let Some(safepoint) = installed.safepoint(at) else {
                    let chain = compilation.chain(installed.program.origin(compilation, at));
                    return chain
                        .map(|origin| JavaFrame { method: origin.method, bci: origin.bci, compiled })
                        .collect();
                };
                let states = compilation.graph.frames(compilation.graph.safepoints[safepoint].state);
                states.map(|state| JavaFrame { method: state.method, bci: state.bci, compiled }).collect()
            }
            Place::Entry => SmallVec::new(),
        }
    }
}

impl Engine {
    pub(super) fn walk(&self, thread: ThreadId) -> Option<Walk<'_>> {
        let stack = if thread == self.thread { &self.stack } else { self.threads.get(thread)?.stack.as_ref()? };
        Some(self.walk_stack(stack))
    }

    pub(super) fn walk_running(&self) -> Walk<'_> {
        self.walk_stack(&self.stack)
    }

    pub(super) fn walk_stack<'e>(&'e self, stack: &'e Stack) -> Walk<'e> {
        Walk { engine: self, stack, frame: self.convention().youngest(stack), place: None }
    }

    /// A thread's activations, the innermost first.
    pub fn java_frames(&self, thread: ThreadId) -> impl Iterator<Item = JavaFrame> {
        // Every exception comes this way, and `flat_map` would move the walk about at each step.
        let (mut walk, mut outer) = (self.walk(thread), None::<(&Graph, StateId)>);
        let (mut emitted, mut stale) = if thread == self.thread { self.emitted_frames() } else { Default::default() };
        std::iter::from_fn(move || {
            let (graph, state) = loop {
                if let Some(next) = outer {
                    break next;
                }
                let place = emitted.pop().map(|frame| self.compiled_place(frame));
                match place.or_else(|| walk.as_mut()?.nth(std::mem::take(&mut stale)))? {
                    Place::Compiled { installed, at, .. } if let Some(safepoint) = installed.safepoint(at) => {
                        let graph = &installed.compilation.graph;
                        break (graph, graph.safepoints[safepoint].state);
                    }
                    Place::Entry => {}
                    place => return place.activations().first().copied(),
                }
            };
            let state = &graph.states[state];
            outer = state.caller.map(|caller| (graph, caller));
            Some(JavaFrame { method: state.method, bci: state.bci, compiled: true })
        })
    }

    /// The held monitor words of the youngest frame, which is interpreted.
    pub(super) fn held_monitors(&self) -> SmallVec<[Addr; 2]> {
        self.convention().monitors(&self.stack, &self.interpreting().0.layout.prologue).held(&self.stack).collect()
    }
}
