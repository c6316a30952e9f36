//! What each word of the stack means: the layout dump, the workbench's pictures, and the ownership check.
//!
//! Each frame claims its words by itself, from its own registers and its code's maps. Nothing here knows where a frame
//! ought to be, so a frame that has been laid out wrongly is drawn wrongly, and its claims collide with its
//! neighbour's.

use super::variables;
use crate::classfile::{Kind, Liveness, SlotKind};
use crate::compiler::ir::{self, Operation};
use crate::engine::code::ProgramPoint;
use crate::engine::executing::Machine;
use crate::engine::threads::Walk;
use crate::events::{FrameTier, PictureFrame, StackPicture, StackWord, WordMeaning, WordRole};
use crate::frames::{Addr, Arch, Claim, Claims, Named, Words};
use crate::heap::{Cell, Value};
use crate::runtime::{MethodId, Runtime, ThreadId};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// The methods that have had a frame rebuilt. Only their dead locals can hold a zero that the program never stored.
pub(super) type Rebuilt = FxHashSet<MethodId>;

pub(super) struct Painter<'a> {
    pub runtime: &'a Runtime,
    pub arch: Arch,
    pub rebuilt: &'a Rebuilt,
}

/// How many older frames a picture bothers to count.
const MOST_COUNTED: usize = 10_000;

fn show_code(frame: Option<&PictureFrame>) -> String {
    match frame.map(|frame| frame.activations.last()) {
        Some(Some(at)) => format!("{}@{}", at.method.rsplit("::").next().unwrap_or_default(), at.bci),
        Some(None) => "the VM".into(),
        None => "the caller".into(),
    }
}

impl Painter<'_> {
    fn claim_interpreted(&self, walk: &Walk, here: ProgramPoint, claims: &mut Claims) {
        let ProgramPoint::Interpreted { decoded, pc, calling } = here else { return };
        let (layout, point) = (&decoded.layout, decoded.point(pc));
        let address = |slot| self.arch.convention().slot_address(walk.stack, &walk.frame, slot);
        let kinds = decoded.kinds(self.runtime, point);
        // The word that a long or a double leaves unused is the one that its other index names.
        let value_at = self.arch.convention().wide_value_at();
        let holder = |slots: &[SlotKind], index: u16| match slots[usize::from(index)] {
            SlotKind::Value(kind) if !kind.is_wide() || value_at == 0 => Some((index, kind)),
            SlotKind::SecondHalf if value_at == 1 => slots[usize::from(index) - 1].kind().map(|kind| (index - 1, kind)),
            _ => None,
        };
        let flow = decoded.flow(self.runtime).filter(|_| self.rebuilt.contains(&decoded.method));
        let live = flow.map(|flow| Liveness::new(flow).before(flow, point.bci()));
        for index in 0..kinds.locals.len() as u16 {
            let held = holder(&kinds.locals, index);
            let (first, kind) = held.unwrap_or((index, Kind::Int));
            let at = address(layout.local(first, kind));
            let is_home = !at.is_register() && layout.local(first, kind).0 < 0;
            if held.is_some() || !is_home {
                let claim = claims.add(at, WordRole::Local, format!("local {first}"));
                claim.value = held.map(|(_, kind)| kind);
                claim.variable =
                    held.and_then(|_| variables::variable(self.runtime, decoded.method, first, point.bci()));
                claim.may_be_lost = live.as_ref().is_some_and(|live| !live.contains(first.into()));
            }
        }
        for depth in 0..kinds.stack.len() as u16 {
            let (at, held) = (address(layout.operand_word(depth)), holder(&kinds.stack, depth));
            if calling && depth >= point.depth_beneath() {
                claims.add(at, WordRole::Argument, format!("argument {}", depth - point.depth_beneath()));
            } else {
                let label = format!("stack {}", held.map_or(depth, |(first, _)| first));
                claims.add(at, WordRole::Operand, label).value = held.map(|(_, kind)| kind);
            }
        }
        for (index, at) in walk.held_monitors(layout).enumerate() {
            claims.add(at, WordRole::Monitor, format!("monitor {index}")).value = Some(Kind::Reference);
        }
    }

    fn claim_compiled(&self, walk: &Walk, here: ProgramPoint, claims: &mut Claims) {
        let ProgramPoint::Compiled { installed, at, .. } = here else { return };
        let (compilation, graph) = (&installed.compilation, &installed.compilation.graph);
        let live = installed.program.live(compilation, at);
        let mut names = variables::of_compiled(self.runtime, installed, at, &live);
        for value in live {
            let Some(location) = compilation.locations[value] else { continue };
            let label = variables::value_label(value, location);
            let claim = claims.add(walk.frame.location(&installed.layout, location), WordRole::Value, label);
            (claim.value, claim.variable) = (Some(graph.kind(value)), names.remove(&value));
            claim.names =
                (graph.nodes[value].operation == Operation::Load(ir::MemoryLocation::CLASS)).then_some(Named::Class);
        }
    }

    /// The youngest frames of a walk, and their claims.
    pub(super) fn survey(&self, mut walk: Walk, most_frames: usize) -> (Vec<PictureFrame>, Claims) {
        let (mut claims, mut frames) = (Claims::default(), Vec::new());
        while frames.len() < most_frames
            && let Some(here) = walk.next()
        {
            claims.begin_frame(walk.frame.depth);
            self.claim_interpreted(&walk, here, &mut claims);
            self.claim_compiled(&walk, here, &mut claims);
            self.arch.convention().describe(walk.stack, &walk.frame, here.kind(), &mut claims);
            let (tier, compile, marked) = match here {
                ProgramPoint::Interpreted { decoded, .. }
                    if self.runtime.classes.method(decoded.method).flags.is_native() =>
                {
                    (FrameTier::Native, None, false)
                }
                ProgramPoint::Interpreted { .. } => (FrameTier::Interpreted, None, false),
                ProgramPoint::Compiled { installed, marked, .. } => {
                    (FrameTier::Compiled, Some(installed.compilation.id), marked)
                }
                ProgramPoint::Entry => (FrameTier::Entry, None, false),
            };
            let activations = here.activations().iter().rev().map(|it| it.describe(self.runtime)).collect();
            let (fp, low, high) = (walk.frame.fp.0, walk.frame.low.0, walk.frame.high.0);
            frames.push(PictureFrame { tier, activations, compile, marked, fp, low, high });
        }
        (frames, claims)
    }

    /// The young end of a thread's stack, just as it is.
    pub fn draw(&self, thread: ThreadId, walk: Walk, most_frames: usize, with_dead_words: bool) -> StackPicture {
        let stack = walk.stack;
        let (frames, claims) = self.survey(walk.clone(), most_frames);
        let older_frames = walk.skip(frames.len()).take(MOST_COUNTED).count() as u32;
        let overlaps = claims.overlaps();
        let span = frames.first().zip(frames.last()).map(|(young, old)| young.low..old.high).unwrap_or_default();
        let mut by_address: BTreeMap<Addr, Vec<&Claim>> = span.step_by(8).map(|at| (Addr(at), Vec::new())).collect();
        for claim in claims.all() {
            by_address.entry(claim.at).or_default().push(claim);
        }

        let word = |at: Addr, register: Option<String>| {
            let mut claims = by_address.get(&at).cloned().unwrap_or_default();
            claims.sort_by_key(|claim| (claim.value.is_none(), claim.role == WordRole::Unused));
            let mut bits = stack.get(at);
            let compiled_kind =
                claims.first().filter(|claim| claim.role == WordRole::Value).and_then(|claim| claim.value);
            if compiled_kind.is_some_and(|kind| !kind.is_wide()) && !with_dead_words {
                bits &= u64::from(u32::MAX);
            }
            let is_live = claims.iter().any(|claim| claim.value.is_some() || claim.role == WordRole::Link);
            let is_repeatable = is_live && claims.iter().all(|claim| claim.names.is_none());
            let overlap = overlaps.iter().find(|overlap| overlap.older.at == at);
            let meaning = |claim: &&Claim| {
                // What another frame has written over a reference must never be followed.
                let overwritten = overlap.is_some_and(|overlap| overlap.older == **claim);
                let kind =
                    claim.value.filter(|&kind| !(overwritten && kind == Kind::Reference) && claim.names.is_none());
                let name = |named| match named {
                    Named::Class => {
                        format!(
                            "class {}",
                            self.runtime.classes.class_name(self.runtime.heap.class_at(Cell(bits as u32)))
                        )
                    }
                    Named::Code { frame } => show_code(frames.get(frame as usize)),
                };
                let value = |kind| {
                    if claim.role == WordRole::Value {
                        Value(bits)
                    } else {
                        self.arch.convention().to_value(kind, bits)
                    }
                };
                WordMeaning {
                    frame: claim.frame,
                    role: claim.role,
                    label: claim.label.clone(),
                    variable: claim.variable.as_ref().map(|variable| variable.name.clone()),
                    value: kind.map(|kind| variables::show_value(self.runtime, kind, value(kind))),
                    literal: kind.and_then(|kind| variables::literal(claim.variable.as_ref(), value(kind))),
                    dead: claim.may_be_lost && kind.is_some() && bits == 0,
                    points_to: claim.points_to.map(|target| target.0),
                    names: claim.names.filter(|_| !overwritten).map(name),
                    object: kind.and_then(|kind| variables::object_address(kind, value(kind))),
                }
            };
            StackWord {
                address: at.0,
                register,
                bits: if is_repeatable || with_dead_words { format!("{bits:016x}") } else { String::new() },
                meanings: claims.iter().map(meaning).collect(),
                overlap: overlap.is_some(),
            }
        };
        let registers = self.arch.convention().registers(stack).into_iter();
        StackPicture {
            arch: self.arch.name().into(),
            words: by_address.keys().rev().filter(|at| !at.is_register()).map(|&at| word(at, None)).collect(),
            registers: registers.map(|(name, at)| word(at, Some(name))).collect(),
            windows: self.arch.convention().windows(stack),
            collection_disabled: self.runtime.threads.get(thread).is_some_and(|thread| thread.no_collection > 0),
            frames,
            older_frames,
        }
    }
}

/// Emitted code neither writes dead words nor turns the register windows, and events must not depend on the back
/// end. So an event's picture has its windows flushed, as HotSpot's would be, and its dead words blank. So are the
/// addresses of code and classes, which a breakpoint would shift.
pub(super) fn for_event(machine: &mut Machine, rebuilt: &Rebuilt, most_frames: usize) -> StackPicture {
    machine.convention().flush(&mut machine.threads.stack);
    let painter = Painter { runtime: machine.runtime, arch: machine.threads.arch(), rebuilt };
    painter.draw(machine.threads.running(), machine.walk(), most_frames, false)
}
