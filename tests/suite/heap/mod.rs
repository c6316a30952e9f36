//! Looking into the heap: objects, roots, paths and collections, each by replay.

mod collections;
mod objects;

use crate::replay::{advance, replay_of};
use crate::support::Java;
use siphon::events::EventBody;
use siphon::vm::{Breakpoints, HeapMoment, HeapView, Held, PathRoot, Referent, Replay};

fn finished(java: &Java) -> Replay {
    let mut replay = replay_of(java);
    advance(&mut replay, &Breakpoints::new());
    replay
}

fn indexes(replay: &Replay, is_wanted: impl Fn(&EventBody) -> bool) -> Vec<usize> {
    (0..replay.events().len()).filter(|&index| is_wanted(&replay.events()[index].body)).collect()
}

fn collections(replay: &Replay) -> Vec<usize> {
    indexes(replay, |event| matches!(event, EventBody::Collection(_)))
}

fn heap(replay: &mut Replay, moment: HeapMoment) -> HeapView<'_> {
    replay.heap_at(moment).unwrap().unwrap()
}

fn referent(held: &Held) -> Option<&Referent> {
    if let Held::Object { object } = held { Some(object) } else { None }
}

/// The object in one of the program's variables or static fields.
#[track_caller]
fn named(heap: HeapView, name: &str) -> Referent {
    let roots = heap.roots();
    let mut words = roots.threads.iter().flat_map(|it| &it.frames).flat_map(|it| &it.words);
    let local = words.find(|word| word.variable.as_deref() == Some(name)).and_then(|word| referent(&word.holds));
    local.or(roots.statics.iter().find(|it| it.field == name).map(|it| &it.object)).unwrap().clone()
}

fn spell(held: &Held) -> String {
    match held {
        Held::Text { text } => text.clone(),
        Held::Object { object } => object.brief.clone().unwrap_or_else(|| object.class.element.clone()),
        Held::Removed { class, .. } => format!("removed {}", class.element),
    }
}

fn root_name(root: &PathRoot) -> &str {
    match root {
        PathRoot::Word { word, .. } => word.variable.as_ref().unwrap_or(&word.label),
        PathRoot::Static { field } => &field.field,
        PathRoot::Other { what } => what,
    }
}
