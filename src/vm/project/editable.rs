//! Files as an editor holds them: archives unpacked, sources as text, and data byte for byte.
//!
//! [`Project::from_tree`] makes of these files what `siphon run` makes of the ones that were given.

use std::collections::BTreeSet;

use super::archive::{self, Allowance};
use super::outline::Outline;
use super::{Kind, Project, Result, Source, classes};
use crate::host::path;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Contents {
    /// For data, its UTF-8 is the file's very bytes.
    Text(String),
    Bytes(Vec<u8>),
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Editable {
    pub files: Vec<(String, Contents)>,
    /// The file that a reader would start with: the first source with a `main` method, if there is one.
    pub first: Option<String>,
    /// Whether these files are a program of their own, and not an addition to the sources that are open.
    pub is_program: bool,
    /// The main class of a jar that was given beside other code. Among the editor's files, that jar is only a library.
    pub main_class: Option<String>,
}

impl Editable {
    /// Opens what a user has brought while the `open` sources were in the editor.
    pub fn open(given: Vec<(String, Vec<u8>)>, encoding: Option<&str>, open: &[String]) -> Result<Self> {
        // Whatever the command line would refuse is refused now, in the same words.
        let project = Project::from_files(given.clone(), encoding)?;
        let mut entries = Vec::new();
        for (name, bytes) in given {
            if Kind::of(&name) == Kind::Zip {
                let mut unpacked = archive::unpack(&name, &bytes, &mut Allowance::default())?;
                archive::unwrap_project(&mut unpacked);
                entries.extend(unpacked);
            } else {
                entries.push((name, bytes));
            }
        }
        let has_other_code = entries.iter().any(|(name, _)| matches!(Kind::of(name), Kind::Source | Kind::Class));
        let mut editable = Self::of(entries, encoding)?;
        editable.is_program = project.can_start(open);
        editable.main_class = project.manifest_main.clone().filter(|_| has_other_code && !project.has_main_source());
        Ok(editable)
    }

    /// Files that are already unpacked.
    pub fn of(entries: impl IntoIterator<Item = (String, Vec<u8>)>, encoding: Option<&str>) -> Result<Self> {
        let (mut files, mut taken, mut mains) = (Vec::new(), BTreeSet::new(), Vec::new());
        for (name, bytes) in entries {
            let (name, contents) = match Kind::of(&name) {
                Kind::Source => {
                    let source = Source::decode(&name, &bytes, encoding)?;
                    let tidy = path::join(path::parent(&name), &source.file_name());
                    let name = if taken.contains(&tidy) { name } else { tidy };
                    mains.extend(Outline::of(&source.text).has_main.then(|| name.clone()));
                    (name, Contents::Text(source.text))
                }
                Kind::Data
                    if let Ok(text) = str::from_utf8(&bytes)
                        && !text.contains('\0') =>
                {
                    (name, Contents::Text(text.into()))
                }
                _ => (name, Contents::Bytes(bytes)),
            };
            if taken.insert(name.clone()) {
                files.push((name, contents));
            }
        }
        let any_source = || files.iter().map(|(name, _)| name).find(|name| Kind::of(name) == Kind::Source).cloned();
        Ok(Self { first: mains.into_iter().next().or_else(any_source), files, ..Self::default() })
    }
}

impl Project {
    fn has_main_source(&self) -> bool {
        self.sources.iter().any(|source| Outline::of(&source.text).has_main)
    }

    /// Whether there is a `main` method. A jar that the `open` sources use is their library, whatever else it can do.
    fn can_start(&self, open: &[String]) -> bool {
        if !self.sources.is_empty() {
            return self.has_main_source() || self.manifest_main.is_some();
        }
        let outlines: Vec<Outline> = open.iter().map(|text| Outline::of(text)).collect();
        let declared: BTreeSet<String> = outlines.iter().flat_map(Outline::classes).collect();
        let is_used = |path: &String| {
            let class = path.trim_end_matches(".class");
            !declared.contains(&class.replace('/', ".")) && outlines.iter().any(|outline| outline.may_use(class))
        };
        let has_main = || !classes::with_main(self.own_classes.iter().map(|path| &self.files[path])).is_empty();
        !self.own_classes.iter().any(is_used) && (self.manifest_main.is_some() || has_main())
    }
}
