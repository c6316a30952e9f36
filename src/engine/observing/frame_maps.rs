//! The references on the stacks, with names: what each frame's map says, and the recipes of its removed objects.

use super::picture::{Painter, Rebuilt};
use super::variables;
use crate::classfile::Kind;
use crate::compiler::ir::ValueId;
use crate::engine::code::compiled::{Installed, Position};
use crate::engine::code::{Code, JavaFrame, ProgramPoint};
use crate::engine::threads::{ReferenceMaps, Threads, Walk};
use crate::engine::tiers::{Found, read_value};
use crate::events::PictureFrame;
use crate::frames::{Addr, Location, Words};
use crate::heap::{Ref, Value};
use crate::runtime::{ClassId, Runtime, ThreadId};

/// A word that holds a reference, in the frame at this depth. The youngest frame's is 0.
#[derive(Clone, Copy)]
pub struct StackRoot {
    pub thread: ThreadId,
    pub depth: u32,
    pub at: Addr,
    pub object: Ref,
}

pub struct MappedWord {
    pub at: Addr,
    /// A register's name, or else the word's address.
    pub place: String,
    pub label: String,
    pub variable: Option<String>,
    pub kind: Kind,
    pub value: Value,
}

pub struct FrameMap {
    pub frame: PictureFrame,
    pub at_safepoint: bool,
    /// The references of an interpreted frame, or every live value of a compiled one.
    pub words: Vec<MappedWord>,
    pub removed: Vec<Recipe>,
}

/// How to make an object whose allocation was removed.
#[derive(Clone)]
pub struct Recipe {
    pub class: ClassId,
    pub length: Option<u32>,
    pub variable: Option<String>,
    /// Where the program allocates it.
    pub site: JavaFrame,
    pub ingredients: Vec<Ingredient>,
}

#[derive(Clone)]
pub struct Ingredient {
    pub offset: u32,
    pub value: Value,
    pub found: Found,
    /// The register or spill slot, if it is in one.
    pub place: Option<String>,
}

/// The stacks of a run that has paused.
pub struct Stacks<'a> {
    pub runtime: &'a Runtime,
    pub code: &'a Code,
    pub threads: &'a Threads,
}

impl Stacks<'_> {
    /// The values that a compiled frame holds. A call's arguments are in no map, since nothing is collected between
    /// the last poll and the call. But a single step can stop there.
    fn live(&self, thread: ThreadId, walk: &Walk, installed: &Installed, at: Position) -> Vec<ValueId> {
        let Installed { compilation, program, .. } = installed;
        let mut live = program.live(compilation, at);
        if walk.frame.depth == 0 && program.is_call(at) && self.threads.is_before_operation(thread) {
            for &argument in program.node(compilation, at).iter().flat_map(|&it| &compilation.graph.nodes[it].inputs) {
                if !live.contains(&argument) {
                    live.push(argument);
                }
            }
        }
        live
    }

    /// The words of a thread's stack that hold references other than null, and how many frames it has.
    pub fn roots(&self, thread: ThreadId, maps: &mut ReferenceMaps) -> (Vec<StackRoot>, u32) {
        let (mut roots, mut words, mut depth) = (Vec::new(), Vec::new(), 0);
        let Some(mut walk) = self.threads.walk(self.code, thread) else { return (roots, 0) };
        while let Some(point) = walk.next() {
            maps.add_interpreted(self.runtime, &walk, point, &mut words);
            if let ProgramPoint::Compiled { installed, at, .. } = point {
                let (live, compilation) = (self.live(thread, &walk, installed, at), &installed.compilation);
                let references = live.into_iter().filter(|&value| compilation.graph.kind(value) == Kind::Reference);
                let locations = references.filter_map(|value| compilation.locations[value]);
                words.extend(locations.map(|location| walk.frame.location(&installed.layout, location)));
            }
            let root = |at| Some(StackRoot { thread, depth, at, object: Ref(walk.stack.get(at) as u32).non_null()? });
            roots.extend(words.drain(..).filter_map(root));
            depth += 1;
        }
        (roots, depth)
    }

    /// The references that the VM holds for a thread: a result on its way, an exception, or what a native has kept.
    pub fn held_for(&self, thread: ThreadId) -> Vec<Ref> {
        self.threads.held_for(thread)
    }

    pub fn frame_map(&self, thread: ThreadId, depth: u32) -> Option<FrameMap> {
        let (runtime, mut walk) = (self.runtime, self.threads.walk(self.code, thread)?);
        for _ in 0..depth {
            walk.next()?;
        }
        let painter = Painter { runtime, arch: self.threads.arch(), rebuilt: &Rebuilt::default() };
        let (mut frames, claims) = painter.survey(walk.clone(), 1);
        let (point, registers) = (walk.next()?, walk.convention.registers(walk.stack));
        let word = |at: Addr, label, variable, kind| {
            let register = registers.iter().find(|(_, address)| *address == at).map(|(name, _)| name.clone());
            let place = register.unwrap_or_else(|| format!("{:x}", at.0));
            MappedWord { at, place, label, variable, kind, value: Value(walk.stack.get(at)) }
        };
        let mut map = FrameMap { frame: frames.pop()?, at_safepoint: false, words: Vec::new(), removed: Vec::new() };
        let ProgramPoint::Compiled { installed, at, .. } = point else {
            for claim in claims.all().iter().filter(|claim| claim.value == Some(Kind::Reference)) {
                let variable = claim.variable.as_ref().map(|variable| variable.name.clone());
                map.words.push(word(claim.at, claim.label.clone(), variable, Kind::Reference));
            }
            return Some(map);
        };
        let (live, compilation) = (self.live(thread, &walk, installed, at), &installed.compilation);
        let mut names = variables::of_compiled(runtime, installed, at, &live);
        for value in live {
            let Some(location) = compilation.locations[value] else { continue };
            let (address, variable) = (walk.frame.location(&installed.layout, location), names.remove(&value));
            let label = variables::value_label(value, location);
            map.words.push(word(address, label, variable.map(|it| it.name), compilation.graph.kind(value)));
        }
        (map.at_safepoint, map.removed) = (installed.safepoint(at).is_some(), recipes(runtime, &walk, point));
        Some(map)
    }
}

/// The removed objects of the frame that a walk has reached, in the order of its safepoint.
pub(super) fn recipes(runtime: &Runtime, walk: &Walk, point: ProgramPoint) -> Vec<Recipe> {
    let ProgramPoint::Compiled { installed, at, .. } = point else { return Vec::new() };
    let Some(safepoint) = installed.safepoint(at) else { return Vec::new() };
    let (compilation, mut recipes) = (&installed.compilation, Vec::new());
    let mut names = variables::of_compiled(runtime, installed, at, &[]);
    for object in &compilation.graph.safepoints[safepoint].removed {
        let mut ingredients = Vec::new();
        for field in &object.fields {
            let (value, found) = read_value(&runtime.heap, walk.stack, &walk.frame, installed, safepoint, field.value);
            let location = compilation.locations[field.value].filter(|_| matches!(found, Found::At(_)));
            let place = location.map(|location| match location {
                Location::Register(register) => format!("register {}", walk.convention.register_name(register)),
                Location::Spill(slot) => format!("spill slot {slot}"),
            });
            ingredients.push(Ingredient { offset: field.offset, value, found, place });
        }
        let origin = compilation.graph.nodes[object.value].origin;
        recipes.push(Recipe {
            class: object.class,
            length: object.length,
            variable: names.remove(&object.value).map(|variable| variable.name),
            site: JavaFrame { method: origin.method, bci: origin.bci, compiled: true },
            ingredients,
        });
    }
    recipes
}
