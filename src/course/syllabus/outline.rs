//! `course.toml`, and the table of contents that comes of it.

use serde::{Deserialize, Serialize};

use super::lesson::Mistakes;
use crate::course::document::{Document, did_you_mean};

pub const VERSION: u32 = 1;

/// The form of `course.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Outline {
    #[serde(rename = "version")]
    _version: u32,
    pub title: Option<String>,
    pub text: String,
    keep: Keep,
    pub leave_out: Vec<String>,
    unit: Vec<Unit>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "keep has to be \"all\", or a list of shipped lessons and assignments")]
enum Keep {
    Named(Vec<String>),
    All(All),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum All {
    All,
}

impl Default for Keep {
    fn default() -> Self {
        Self::Named(Vec::new())
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Unit {
    /// Empty in a course that has no units.
    pub title: String,
    /// Markdown.
    #[serde(default)]
    pub text: String,
    #[serde(default)]
    pub lessons: Vec<String>,
    #[serde(default)]
    pub assignments: Vec<String>,
}

/// A lesson or an assignment, as the page knows it before it is opened.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ContentsEntry {
    pub id: String,
    pub title: String,
    pub summary: String,
    /// Of a `PublishedLesson` or a handout. It changes whenever they do.
    pub url: String,
}

/// The form of `course.json`, which is part of a build and so has no version.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Contents {
    pub title: String,
    /// Markdown.
    pub text: String,
    pub units: Vec<Unit>,
    /// In the order of the units, as are the assignments.
    pub lessons: Vec<ContentsEntry>,
    pub assignments: Vec<ContentsEntry>,
    /// The ids that are the shipped course's, whose saved work is shared by every copy of the site on one host.
    pub shipped: Vec<String>,
    /// Only from `siphon serve --course`: what is wrong with the folder now.
    pub mistakes: Option<Vec<String>>,
}

/// The ids of a course's lessons, and then of its assignments.
pub type Ids<'a> = [Vec<&'a str>; 2];

const KINDS: [&str; 2] = ["lessons", "assignments"];

impl Unit {
    fn lists(&mut self) -> [&mut Vec<String>; 2] {
        [&mut self.lessons, &mut self.assignments]
    }

    fn ids(&self) -> impl Iterator<Item = &String> {
        self.lessons.iter().chain(&self.assignments)
    }
}

impl Contents {
    pub fn ids(&self) -> Ids<'_> {
        [&self.lessons, &self.assignments].map(|entries| entries.iter().map(|entry| entry.id.as_str()).collect())
    }
}

impl Outline {
    /// What is kept stays in its shipped unit, to which a unit of the same title is added. The whole shipped course comes
    /// before the author's units, and a selection from it after them. Nothing of the author's is left out unasked.
    pub fn units(&self, own: &Ids, shipped: &Contents) -> Vec<Unit> {
        let is_placed = |units: &[Unit], id: &str| units.iter().flat_map(Unit::ids).any(|placed| placed == id);
        let is_kept = |id: &String| match &self.keep {
            Keep::All(_) => true,
            Keep::Named(ids) => ids.contains(id),
        };
        let (mut kept, mut units) = (shipped.units.clone(), Vec::new());
        kept.iter_mut()
            .flat_map(Unit::lists)
            .for_each(|ids| ids.retain(|id| is_kept(id) && !is_placed(&self.unit, id)));
        kept.retain(|unit| unit.ids().next().is_some());
        for unit in self.unit.iter().cloned() {
            let Some(namesake) = kept.iter_mut().find(|it| it.title == unit.title) else {
                units.push(unit);
                continue;
            };
            namesake.lessons.extend(unit.lessons);
            namesake.assignments.extend(unit.assignments);
            if !unit.text.is_empty() {
                namesake.text = unit.text;
            }
        }
        let is_first = units.is_empty() && (kept.is_empty() || matches!(self.keep, Keep::Named(_)));
        let mut rest = Unit { title: if is_first { "" } else { "More" }.into(), ..Unit::default() };
        for (list, ids) in rest.lists().into_iter().zip(own) {
            list.extend(
                ids.iter().filter(|id| !is_placed(&units, id) && !is_placed(&kept, id)).map(|&id| id.to_owned()),
            );
        }
        units.push(rest);
        let mut units = if matches!(self.keep, Keep::All(_)) { [kept, units] } else { [units, kept] }.concat();
        units.iter_mut().flat_map(Unit::lists).for_each(|ids| ids.retain(|id| !self.leave_out.contains(id)));
        units.retain(|unit| unit.ids().next().is_some());
        units
    }

    /// Names that lead nowhere, or are used twice.
    pub fn mistakes(&self, document: &Document, own: &Ids, shipped: &Ids) -> Mistakes {
        let mut faults = Vec::new();
        let mut expect = |path: String, id: &str, known: Vec<&str>, what: &str| {
            if !known.contains(&id) {
                let unnumbered = super::reading::id_of(id);
                let guess = did_you_mean(if known.contains(&unnumbered) { unnumbered } else { id }, known);
                faults.push((path, format!("there is no {what} called {id:?}{guess}")));
            }
        };
        if let Keep::Named(ids) = &self.keep {
            for (index, id) in ids.iter().enumerate() {
                expect(format!("keep.{index}"), id, shipped.concat(), "shipped lesson or assignment");
            }
        }
        for (index, id) in self.leave_out.iter().enumerate() {
            expect(format!("leave_out.{index}"), id, [own.concat(), shipped.concat()].concat(), "lesson or assignment");
        }
        let mut placed = Vec::new();
        for (number, unit) in self.unit.iter().enumerate() {
            for (kind, ids) in [&unit.lessons, &unit.assignments].into_iter().enumerate() {
                for (index, id) in ids.iter().enumerate() {
                    let (path, what) =
                        (format!("unit.{number}.{}.{index}", KINDS[kind]), KINDS[kind].trim_end_matches('s'));
                    expect(path.clone(), id, [&own[kind][..], &shipped[kind]].concat(), what);
                    placed.push((path, id));
                }
            }
        }
        let repeated = placed.iter().enumerate().filter(|(at, (_, id))| placed[..*at].iter().any(|it| it.1 == *id));
        faults.extend(repeated.map(|(_, (path, id))| (path.clone(), format!("{id:?} has a place already"))));
        faults.into_iter().map(|(path, cause)| document.mistake(&path, cause)).collect()
    }
}
