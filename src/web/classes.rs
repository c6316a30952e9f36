//! The page's questions about classes and their bytecode.

use super::{Workbench, work};
use wasm_bindgen::prelude::*;

/// A class's name and loader, and a method's name and descriptor.
type Member = (String, u32, String, String);

#[wasm_bindgen]
impl Workbench {
    /// Returns a `Work<ClassChoice[]>`.
    pub fn ask_classes(&mut self, _about: &str) -> Result<String, JsError> {
        Ok(work(Ok(self.running()?.replay.furthest().class_choices())))
    }

    /// Takes a `Member`, and returns a `Work<ClassListing | null>`.
    pub fn ask_class(&mut self, about: &str) -> Result<String, JsError> {
        let (class, loader_id, name, descriptor): Member = serde_json::from_str(about)?;
        Ok(work(Ok(self.running()?.replay.furthest().class_listing(&class, loader_id, &name, &descriptor))))
    }

    /// Takes the path of a source and a line, and returns a `Work<ClassListing | null>`.
    pub fn ask_class_at_line(&mut self, about: &str) -> Result<String, JsError> {
        let (source, line): (String, u32) = serde_json::from_str(about)?;
        Ok(work(Ok(self.running()?.replay.furthest().class_listing_at(&source, line))))
    }

    /// Takes a `Member`, and returns a `Work<MethodFrame | null>` for the moment that was last travelled to.
    pub fn ask_method_frame(&mut self, about: &str) -> Result<String, JsError> {
        let (class, loader_id, name, descriptor): Member = serde_json::from_str(about)?;
        Ok(work(Ok(self.running()?.replay.here().method_frame(&class, loader_id, &name, &descriptor))))
    }
}
