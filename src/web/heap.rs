//! The page's questions about objects and collections.

use super::{Workbench, work};
use crate::vm::{HeapMoment, HeapView};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

#[derive(Default, Deserialize, Tsify)]
#[serde(default)]
struct HeapQuestion {
    /// The event whose moment it is about. With none, it is about the moment that was last travelled to.
    event: Option<usize>,
    /// Whether it is about the heap just before that event, which is a collection.
    before: bool,
    address: Option<u32>,
    era: Option<u64>,
    /// The index of the first element that is wanted.
    first: u32,
    /// Which removed object, and the thread and the depth of its frame unless that has been deoptimised.
    removed: usize,
    thread_id: Option<u64>,
    depth: u32,
}

impl Workbench {
    fn about_heap<T: Serialize>(
        &mut self,
        about: &str,
        answer: fn(HeapView, &HeapQuestion) -> Option<T>,
    ) -> Result<String, JsError> {
        let question: HeapQuestion = serde_json::from_str(about)?;
        let moment = question
            .event
            .map_or(HeapMoment::Here, if question.before { HeapMoment::Before } else { HeapMoment::Event });
        Ok(work(self.running()?.replay.heap_at(moment).map(|view| answer(view?, &question))))
    }
}

/// All but the first take a `HeapQuestion`. Each returns a `Work` of the type that is named, or of null.
#[wasm_bindgen]
impl Workbench {
    /// Two `HeapUse`s.
    pub fn ask_heap_use(&mut self, _about: &str) -> Result<String, JsError> {
        Ok(work(Ok(self.running()?.replay.heap_use())))
    }

    /// `ObjectContents`.
    pub fn ask_object(&mut self, about: &str) -> Result<String, JsError> {
        self.about_heap(about, |heap, it| heap.object(it.address?, it.era, it.first))
    }

    /// `ObjectRecipe`.
    pub fn ask_recipe(&mut self, about: &str) -> Result<String, JsError> {
        self.about_heap(about, |heap, it| heap.recipe(it.thread_id.map(|id| (id, it.depth)), it.removed, it.first))
    }

    /// `RootPath`.
    pub fn ask_why_alive(&mut self, about: &str) -> Result<String, JsError> {
        self.about_heap(about, |heap, it| heap.why_alive(it.address?))
    }

    /// `Roots`.
    pub fn ask_roots(&mut self, about: &str) -> Result<String, JsError> {
        self.about_heap(about, |heap, _| Some(heap.roots()))
    }

    /// `CollectionWork`.
    pub fn ask_collection(&mut self, about: &str) -> Result<String, JsError> {
        self.about_heap(about, |heap, _| heap.collection())
    }

    /// `Followed`.
    pub fn ask_followed(&mut self, about: &str) -> Result<String, JsError> {
        self.about_heap(about, |heap, it| heap.follow(it.address))
    }
}
