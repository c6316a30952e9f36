//! From a course to the files that the page fetches: a table of contents, each lesson compiled, and each handout.
//!
//! Nothing else of the folder gets there. An assignment's part is its handout, which has no hidden check, hidden file or
//! solution.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::lesson::{Compiled, Lesson, LessonText, Mistakes};
use super::outline::{Contents, ContentsEntry};
use super::reading::Course;
use crate::host::Host;
use crate::vm::project::archive::Entries;
use crate::vm::{self, Files, Javac, Jdk, SourceMap};

/// The table of contents, at the top of the site.
pub const CONTENTS: &str = "course.json";
/// The folder of the site that has the rest.
pub const COURSE_FILES: &str = "assets/course";

/// A file as links and saved work hold it.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged)]
enum PublishedFile {
    Text { name: String, text: String },
    Bytes { name: String, base64: String },
}

impl PublishedFile {
    fn bytes(name: String, bytes: &[u8]) -> Self {
        Self::Bytes { name, base64: BASE64_URL_SAFE_NO_PAD.encode(bytes) }
    }
}

/// A lesson with its classes, so that a reader need not wait for javac.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
struct PublishedLesson {
    #[serde(flatten)]
    text: LessonText,
    files: Vec<PublishedFile>,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "{ name: string; text: string } | null"))]
    policy: Option<PublishedFile>,
    classes: Vec<PublishedFile>,
    sources: Vec<SourceMap>,
    main_class: String,
    policy_class: Option<String>,
}

impl PublishedLesson {
    fn new(lesson: &Lesson, Compiled { launch, data, sources }: Compiled) -> Self {
        let file = |(name, contents): (String, vm::Contents)| match contents {
            vm::Contents::Text(text) => PublishedFile::Text { name, text },
            vm::Contents::Bytes(bytes) => PublishedFile::bytes(name, &bytes),
        };
        let classes: Files = launch.as_one_tree(&data);
        Self {
            text: lesson.text.clone(),
            files: lesson.files.iter().cloned().map(file).collect(),
            policy: lesson.policy.clone().map(|policy| PublishedFile::Text { name: policy.name, text: policy.text }),
            classes: classes.into_iter().map(|(name, bytes)| PublishedFile::bytes(name, &bytes)).collect(),
            sources,
            main_class: launch.program.main_class,
            policy_class: launch.policy.map(|policy| policy.main_class),
        }
    }
}

/// A course, ready for the page.
#[derive(Default)]
pub struct Published {
    pub contents: Contents,
    /// By their place in the site. What is kept of the shipped course is not among them, since the site has it.
    pub files: Entries,
}

type Part = (ContentsEntry, Vec<u8>);

/// Publishes a course again and again as it is edited, and compiles only what has changed.
pub struct Publisher {
    javac: Javac,
    /// By id: each lesson as it was last seen, and javac's errors then.
    seen: BTreeMap<String, (String, Mistakes)>,
    /// By id: the last version of each lesson and assignment that had no mistake.
    good: BTreeMap<String, Part>,
    pub published: Published,
}

/// A part's address has its content's hash in it, so that a browser may keep it for ever.
fn part(id: &str, title: &str, summary: &str, extension: &str, bytes: Vec<u8>) -> Part {
    let stem: String = id.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '-').take(40).collect();
    let hash: String = Sha256::digest(&bytes)[..6].iter().map(|byte| format!("{byte:02x}")).collect();
    let url = format!("{COURSE_FILES}/{stem}-{hash}.{extension}");
    (ContentsEntry { id: id.into(), title: title.into(), summary: summary.into(), url }, bytes)
}

impl Publisher {
    pub fn new(jdk: &Jdk) -> Self {
        Self { javac: Javac::new(jdk), seen: BTreeMap::new(), good: BTreeMap::new(), published: Published::default() }
    }

    /// Returns the course's mistakes. A part that has one is published as it last was without, if it ever was.
    pub fn publish(&mut self, course: &Course, shipped: &Contents, host: &mut dyn Host) -> Mistakes {
        let mut mistakes = course.mistakes.clone();
        let is_listed = |id: &String| course.units.iter().any(|unit| unit.lessons.contains(id));
        for lesson in course.lessons.iter().filter(|lesson| is_listed(&lesson.id)) {
            mistakes.extend(self.compile(lesson, host));
        }
        for exercise in &course.exercises {
            let (title, handout) = (&exercise.assignment.title, exercise.assignment.handout());
            self.good.insert(exercise.id.clone(), part(&exercise.id, title, "", "zip", handout));
        }
        if !course.has_broken_outline {
            self.published = self.assemble(course, shipped);
        }
        mistakes
    }

    fn compile(&mut self, lesson: &Lesson, host: &mut dyn Host) -> Mistakes {
        let now = format!("{lesson:?}");
        if let Some((_, mistakes)) = self.seen.get(&lesson.id).filter(|(then, _)| *then == now) {
            return mistakes.clone();
        }
        let compiled = lesson.compile(&mut self.javac, host).map(|compiled| {
            let json = serde_json::to_vec(&PublishedLesson::new(lesson, compiled)).expect("its keys are all text");
            self.good
                .insert(lesson.id.clone(), part(&lesson.id, &lesson.text.title, &lesson.text.summary, "json", json));
        });
        let mistakes = compiled.err().unwrap_or_default();
        self.seen.insert(lesson.id.clone(), (now, mistakes.clone()));
        mistakes
    }

    fn assemble(&self, course: &Course, shipped: &Contents) -> Published {
        let mut files = Entries::new();
        let mut contents = Contents { title: course.title.clone(), text: course.text.clone(), ..Contents::default() };
        for mut unit in course.units.iter().cloned() {
            let kinds = [
                (&mut unit.lessons, &mut contents.lessons, &shipped.lessons),
                (&mut unit.assignments, &mut contents.assignments, &shipped.assignments),
            ];
            for (ids, entries, shipped_entries) in kinds {
                ids.retain(|id| {
                    let entry = if course.own.contains(id) {
                        let own = self.good.get(id).cloned();
                        own.map(|(entry, bytes)| (files.insert(entry.url.clone(), bytes), entry).1)
                    } else {
                        shipped_entries.iter().find(|entry| entry.id == *id).cloned()
                    };
                    entries.extend(entry.clone());
                    entry.is_some()
                });
            }
            contents.units.push(unit);
        }
        // The shipped course is the one that is published when there is none yet.
        let is_shipped = |id: &&str| {
            shipped.units.is_empty() || shipped.ids().concat().contains(id) && !course.own.iter().any(|own| own == id)
        };
        contents.shipped = contents.ids().concat().into_iter().filter(is_shipped).map(Into::into).collect();
        Published { contents, files }
    }
}
