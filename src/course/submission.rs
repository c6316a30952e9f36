//! A submission's files, laid over the starter's.

use super::Assignment;
use super::answers::ANSWERS;
use crate::host::{FileKind, FileSystem, path};
use crate::vm::project::archive::{self, Allowance, Entries};
use crate::vm::project::gather::{read_file, read_folder};
use crate::vm::{Project, ProjectError, Source};

/// Reads a folder, a zip or a single file. A folder that holds only a zip counts as that zip.
pub fn read_submission(files: &mut dyn FileSystem, name: &str) -> Result<Entries, ProjectError> {
    let allowance = &mut Allowance::default();
    let mut entries = if files.metadata(name, true).is_ok_and(|it| it.kind == FileKind::Directory) {
        read_folder(files, name, allowance)?
    } else {
        Entries::from([(path::file_name(name).into(), read_file(files, name, allowance)?)])
    };
    if let (1, Some((zip, bytes))) = (entries.len(), entries.first_key_value())
        && zip.to_lowercase().ends_with(".zip")
    {
        entries = archive::unpack(zip, bytes, allowance)?;
    }
    archive::tidy(&mut entries);
    if entries.is_empty() {
        return Err(ProjectError(format!("{}: there are no files in it", path::file_name(name))));
    }
    Ok(entries)
}

/// The zip that a student hands in.
pub fn submission_zip(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
    archive::pack(&files.into_iter().collect())
}

/// What a file would be called if it had been saved tidily. Two files of the same such name are versions of one.
fn tidy_name(name: &str, bytes: &[u8]) -> String {
    let name = path::file_name(name);
    let lower = name.to_lowercase();
    if lower.contains("answers") && lower.contains(".toml") {
        return ANSWERS.into();
    }
    let source = Project::is_source_name(name).then(|| Source::decode(name, bytes, None).ok()).flatten();
    source.map_or(name.into(), |source| source.file_name())
}

/// What is compiled and run for one submission.
pub struct Work {
    pub project: Project,
    pub policy: Option<Source>,
    pub answers: Option<Vec<u8>>,
}

impl Work {
    /// A submitted file takes the place of the starter file of its name, unless that one is locked.
    pub fn new(assignment: &Assignment, submitted: Entries) -> Result<Self, ProjectError> {
        let mut files = Entries::new();
        let mut submitted: Vec<_> =
            submitted.into_iter().map(|(name, bytes)| (tidy_name(&name, &bytes), name, bytes)).collect();
        let (mut policy, mut answers) = (None, None);
        for (name, bytes) in &assignment.starter {
            let tidy = tidy_name(name, bytes);
            // Where the starter has two files of one name, in two packages, only the whole path tells them apart.
            let is_unique =
                assignment.starter.keys().filter(|it| path::file_name(it) == path::file_name(name)).count() == 1;
            let is_version = |(its_tidy, its_name, _): &mut (String, String, _)| {
                if is_unique {
                    *its_tidy == tidy
                } else {
                    its_name.ends_with(name) || name.ends_with(its_name.as_str())
                }
            };
            let mut versions: Vec<_> =
                submitted.extract_if(.., is_version).map(|(_, name, bytes)| (name, bytes)).collect();
            // An untouched copy of the starter, left beside the real work, is not what the student means.
            versions.retain(|(_, version)| version != bytes && !assignment.locked.contains(name));
            versions.dedup_by(|a, b| a.1 == b.1);
            if let [(first, _), (second, _), ..] = &versions[..] {
                return Err(ProjectError(format!("{first} and {second} are two versions of {name}; hand in only one")));
            }
            let (shown, bytes) = versions.pop().unwrap_or_else(|| (name.clone(), bytes.clone()));
            if assignment.policy.as_ref() == Some(name) {
                policy = Some(Source::decode(&shown, &bytes, None)?);
            } else if tidy == ANSWERS {
                answers = Some(bytes);
            } else {
                files.insert(if Project::is_source_name(name) { shown } else { name.clone() }, bytes);
            }
        }
        // Where the whole program is locked, other files could only shadow what it uses: a `Math.java`, say.
        let program = assignment
            .starter
            .keys()
            .filter(|name| Project::is_input_name(name) && assignment.policy.as_ref() != Some(name));
        let is_closed =
            !assignment.locked.is_empty() && program.into_iter().all(|name| assignment.locked.contains(name));
        for (tidy, name, bytes) in submitted {
            if tidy == ANSWERS {
                answers = Some(bytes);
            } else if !is_closed {
                files.entry(name).or_insert(bytes);
            }
        }
        Ok(Self { project: Project::from_tree(files)?, policy, answers })
    }
}
