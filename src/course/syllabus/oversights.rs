//! What an author can overlook in an assignment's folder or a text, and no run would show.

use super::lesson::Mistakes;
use super::reading::{Course, Exercise};
use crate::course::Assignment;
use crate::course::document::{Document, did_you_mean};
use crate::host::{FileSystem, path};
use crate::vm::ProjectError;

const FOLDERS: [&str; 4] = ["starter", "hidden", "solution", "shortcuts"];
/// What editors and merge tools leave beside a file.
const BACKUP_ENDINGS: [&str; 5] = ["~", "#", ".bak", ".orig", ".old"];

pub fn is_backup(name: &str) -> bool {
    BACKUP_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

impl Exercise {
    /// Folders that would be ignored, and files that would be handed out, against what their author must have meant.
    pub(super) fn oversights(&self, files: &mut dyn FileSystem) -> Mistakes {
        let Assignment { starter, hidden, .. } = &self.assignment;
        let at = |name: &str, cause: String| ProjectError(format!("{}: {cause}", path::join(&self.folder, name)));
        let mut found = Vec::new();
        for name in files.list(&path::join(&self.folder, ".")).unwrap_or_default() {
            let guess = did_you_mean(&name.to_lowercase(), FOLDERS);
            if !guess.is_empty() && !FOLDERS.contains(&name.as_str()) {
                found.push(at(&name, format!("this is not used{guess}")));
            }
        }
        for (name, bytes) in starter {
            let copied = hidden.iter().find(|(_, other)| *other == bytes && !bytes.is_empty());
            let cause = copied.map(|(other, _)| format!("the same as hidden/{other}"));
            let cause = cause.or(is_backup(name).then(|| "a backup".into()));
            found
                .extend(cause.map(|cause| {
                    at(&path::join("starter", name), format!("this is {cause}, and would be handed out"))
                }));
        }
        found
    }
}

/// A name in double braces that is still in a student's task, checks or starter. It may be Java, and is likelier a
/// misspelling.
pub fn unfilled_name(own: &Assignment) -> Option<String> {
    let texts: Vec<String> = own.entries().values().map(|bytes| String::from_utf8_lossy(bytes).into()).collect();
    let mut names = texts.iter().flat_map(|text| text.split("{{").skip(1)).filter_map(|rest| rest.split_once("}}"));
    let is_name =
        |name: &str| name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    names.find(|(name, _)| is_name(name)).map(|(name, _)| name.into())
}

impl Course {
    /// Links to a lesson, an assignment or a page of the manual that the site would not have.
    pub fn dead_links(&self, files: &mut dyn FileSystem, site: &str) -> Mistakes {
        let ids = || self.units.iter().flat_map(|unit| unit.lessons.iter().chain(&unit.assignments));
        let is_listed = |id: &String| ids().any(|it| it == id);
        let lessons = self.lessons.iter().filter(|it| is_listed(&it.id)).map(|it| &it.document);
        let tasks = self.exercises.iter().filter(|it| is_listed(&it.id)).map(|it| &it.assignment.written);
        let mut found = Vec::new();
        for document in lessons.chain(tasks).chain([&self.outline]) {
            for (start, target) in link_targets(document) {
                let name = target.split(['&', '#']).next().unwrap_or_default();
                let name = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
                let cause = match name.strip_prefix("?lesson=").or(name.strip_prefix("?assignment=")) {
                    Some(id) if self.is_whole && !id.ends_with(".zip") && !is_listed(&id.into()) => {
                        format!("the course has no {id:?}{}", did_you_mean(id, ids().map(String::as_str)))
                    }
                    None if name.starts_with("manual/") && files.metadata(&path::join(site, &name), true).is_err() => {
                        "the manual has no such page".into()
                    }
                    _ => continue,
                };
                found.push(document.error(start..start, &format!("the link to {target} leads nowhere: {cause}")));
            }
        }
        found
    }
}

/// The address of each Markdown link, and where it stands.
fn link_targets(document: &Document) -> impl Iterator<Item = (usize, &str)> {
    let starts = document.text.match_indices("](").map(|(at, opening)| at + opening.len());
    starts.filter_map(|start| Some((start, document.text[start..].split_once(')')?.0)))
}
