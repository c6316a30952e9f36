//! Reading a course's folder. One mistake does not stop it, so that an author is told of them all at once.

use super::lesson::{LESSON, Lesson, Mistakes};
use super::outline::{self, Contents, Ids, Outline, Unit};
use crate::course::Assignment;
use crate::course::assignment::DEFINITION as ASSIGNMENT;
use crate::course::document::Document;
use crate::host::{FileKind, FileSystem, path};
use crate::vm::project::archive::Allowance;
use crate::vm::project::gather::{Links, read_file, read_tree};
use crate::vm::{Project, ProjectError};

pub const OUTLINE: &str = "course.toml";
pub const ASSIGNMENTS: &str = "assignments";

/// The id with which the page's menu starts a new program.
const RESERVED: &str = "new";

/// An assignment of a course.
#[derive(Clone, Debug)]
pub struct Exercise {
    pub id: String,
    pub folder: String,
    pub assignment: Assignment,
}

#[derive(Clone, Debug, Default)]
pub struct Course {
    pub title: String,
    pub(super) text: String,
    pub(super) units: Vec<Unit>,
    /// The course's own, as far as they could be read. Those that it leaves out are here too.
    pub lessons: Vec<Lesson>,
    pub exercises: Vec<Exercise>,
    /// The ids of its own, also of those that could not be read.
    pub(super) own: Vec<String>,
    pub mistakes: Mistakes,
    pub(super) outline: Document,
    /// False for the folder of one lesson or assignment.
    pub(super) is_whole: bool,
    /// Without its outline there is no telling what the course leaves out.
    pub(super) has_broken_outline: bool,
}

/// A number at the start of a folder's name only orders it. Without it, lessons can be reordered and keep their edits.
pub(super) fn id_of(folder_name: &str) -> &str {
    numbered(folder_name).map_or(folder_name, |(_, id)| id)
}

fn numbered(name: &str) -> Option<(u64, &str)> {
    let (number, id) = name.split_once(['-', '_', ' ']).filter(|(_, id)| !id.is_empty())?;
    Some((number.parse().ok()?, id))
}

/// A folder and the names in it.
struct Folder {
    id: String,
    path: String,
    names: Vec<String>,
}

impl Folder {
    fn open(files: &mut dyn FileSystem, folder: &str) -> Result<Self, ProjectError> {
        let absolute = path::resolve(&files.working_directory(), folder);
        let names = files.list(&absolute).map_err(|error| ProjectError(format!("{folder}: {error}")))?;
        Ok(Self { id: id_of(path::file_name(&absolute)).into(), path: folder.into(), names })
    }

    fn has(&self, name: &str) -> bool {
        self.names.iter().any(|it| it == name)
    }

    /// In the order of their numbers, and then of the alphabet.
    fn subfolders(&self, files: &mut dyn FileSystem) -> Vec<Result<Self, ProjectError>> {
        let mut names: Vec<&String> = self.names.iter().filter(|name| !name.starts_with('.')).collect();
        names.sort_by_key(|name| (numbered(name).map_or(u64::MAX, |(number, _)| number), *name));
        let mut paths: Vec<String> = names.into_iter().map(|name| path::join(&self.path, name)).collect();
        paths.retain(|path| files.metadata(path, true).is_ok_and(|it| it.kind == FileKind::Directory));
        paths.iter().map(|path| Self::open(files, path)).collect()
    }

    /// A file that was meant to be `wanted`: `Lesson.toml`, or the `lesson.toml.txt` that Notepad saves.
    fn misnamed(&self, wanted: &str) -> Option<ProjectError> {
        let stem = wanted.trim_end_matches(".toml");
        let is_meant = |name: &&String| name.to_lowercase().starts_with(stem) && name.to_lowercase().contains(".toml");
        let name = self.names.iter().find(is_meant).filter(|_| !self.has(wanted))?;
        Some(ProjectError(format!("{}:1: this file has to be called {wanted}", path::join(&self.path, name))))
    }
}

impl Course {
    /// `shipped` is the course that Siphon comes with. The folder may also be that of one lesson or one assignment.
    pub fn read(files: &mut dyn FileSystem, folder: &str, shipped: &Contents) -> Result<Self, ProjectError> {
        let folder = folder.strip_suffix('/').filter(|it| !it.is_empty()).unwrap_or(folder);
        let is_own_file = [OUTLINE, LESSON, ASSIGNMENT].contains(&path::file_name(folder));
        let folder = if is_own_file { path::parent(folder) } else { folder };
        let root = Folder::open(files, if folder == "." { "" } else { folder })?;
        let mut course = Self { title: root.id.clone(), ..Self::default() };
        let (document, outline) = course.read_outline(files, &root);
        (course.outline, course.is_whole) = (document.clone(), !root.has(LESSON) && !root.has(ASSIGNMENT));
        let [lessons, exercises] = course.find_parts(files, root);
        if lessons.is_empty() && exercises.is_empty() && course.mistakes.is_empty() && document.name.is_empty() {
            let cause = format!("there is no course here: no {OUTLINE}, lesson or assignment; `siphon new` starts one");
            return Err(ProjectError(format!("{}: {cause}", if folder.is_empty() { "." } else { folder })));
        }

        let own: Ids = [&lessons, &exercises].map(|folders| folders.iter().map(|it| it.id.as_str()).collect());
        course.own = own.concat().into_iter().map(Into::into).collect();
        course.mistakes.extend(outline.mistakes(&document, &own, &shipped.ids()));
        course.units = outline.units(&own, shipped);
        if course.units.is_empty() && course.mistakes.is_empty() {
            course
                .mistakes
                .push(document.mistake("", "the course has no lesson or assignment that it does not leave out"));
        }
        (course.title, course.text) = (outline.title.unwrap_or(course.title), outline.text);
        lessons.iter().for_each(|folder| course.read_lesson(files, folder));
        exercises.iter().for_each(|folder| course.read_exercise(files, folder, shipped));
        Ok(course)
    }

    fn read_outline(&mut self, files: &mut dyn FileSystem, root: &Folder) -> (Document, Outline) {
        let name = path::join(&root.path, OUTLINE);
        let read = match root.misnamed(OUTLINE) {
            Some(mistake) => Err(mistake),
            None if !root.has(OUTLINE) => return Default::default(),
            None => read_file(files, &name, &mut Allowance::default()).and_then(|bytes| Document::new(&name, &bytes)),
        };
        read.and_then(|document| Ok((document.clone(), document.read_as(outline::VERSION)?))).unwrap_or_else(
            |mistake| {
                self.mistakes.push(mistake);
                self.has_broken_outline = true;
                Default::default()
            },
        )
    }

    /// The folders of the lessons and of the assignments.
    fn find_parts(&mut self, files: &mut dyn FileSystem, root: Folder) -> [Vec<Folder>; 2] {
        if !self.is_whole {
            return if root.has(LESSON) { [vec![root], Vec::new()] } else { [Vec::new(), vec![root]] };
        }
        let mut parts = [Vec::new(), Vec::new()];
        for folder in root.subfolders(files) {
            match folder {
                Ok(folder) if path::file_name(&folder.path).eq_ignore_ascii_case(ASSIGNMENTS) => {
                    folder.subfolders(files).into_iter().for_each(|inner| self.classify(inner, &mut parts));
                }
                other => self.classify(other, &mut parts),
            }
        }
        parts
    }

    /// A folder with no Java directly in it is the author's own business: slides, or the published site.
    fn classify(&mut self, folder: Result<Folder, ProjectError>, parts: &mut [Vec<Folder>; 2]) {
        let folder = match folder {
            Ok(folder) => folder,
            Err(mistake) => return self.mistakes.push(mistake),
        };
        let Some(kind) = [LESSON, ASSIGNMENT].iter().position(|name| folder.has(name)) else {
            let lacks = |file| ProjectError(format!("{}: this folder has no {file}", folder.path));
            let lacking = folder.has("starter").then(|| lacks(ASSIGNMENT));
            let lacking = lacking.or(folder.names.iter().any(|it| Project::is_source_name(it)).then(|| lacks(LESSON)));
            return self.mistakes.extend(folder.misnamed(LESSON).or(folder.misnamed(ASSIGNMENT)).or(lacking));
        };
        let clash = match parts.iter().flatten().find(|other| other.id == folder.id) {
            Some(other) => format!("{} has that name too", other.path),
            None if folder.id == RESERVED => "the page has a use of its own for that name".into(),
            None => return parts[kind].push(folder),
        };
        let file = path::join(&folder.path, [LESSON, ASSIGNMENT][kind]);
        self.mistakes
            .push(ProjectError(format!("{file}:1: rename this folder: its address is {:?}, and {clash}", folder.id)));
    }

    fn read_lesson(&mut self, files: &mut dyn FileSystem, folder: &Folder) {
        let place = if folder.path.is_empty() { "." } else { &folder.path };
        let entries = read_tree(files, place, Links::Followed, &mut Allowance::default());
        match entries.map_err(|it| vec![it]).and_then(|entries| Lesson::new(&folder.id, &folder.path, entries)) {
            Ok(lesson) => self.lessons.push(lesson),
            Err(mistakes) => self.mistakes.extend(mistakes),
        }
    }

    fn read_exercise(&mut self, files: &mut dyn FileSystem, folder: &Folder, shipped: &Contents) {
        let definition = path::join(&folder.path, ASSIGNMENT);
        let assignment = match Assignment::read(files, &definition) {
            Ok(assignment) => assignment,
            Err(mistake) => return self.mistakes.push(mistake),
        };
        let is_kept =
            |id: &String| !self.own.contains(id) && self.units.iter().any(|unit| unit.assignments.contains(id));
        let kept = shipped.assignments.iter().filter(|entry| is_kept(&entry.id)).map(|entry| (&entry.id, &entry.title));
        let own = self.exercises.iter().map(|other| (&other.id, &other.assignment.title));
        if let Some((other, _)) = own.chain(kept).find(|(_, title)| **title == assignment.title) {
            let cause = format!("{other} has this title too, and students' work is saved under an assignment's title");
            self.mistakes.push(assignment.written.mistake("title", cause));
        }
        self.exercises.push(Exercise { id: folder.id.clone(), folder: folder.path.clone(), assignment });
    }
}
