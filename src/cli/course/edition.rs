//! A course on its way to the page: once for `siphon site`, and after each edit for `siphon serve`.

use super::{counted, shipped, spelt};
use crate::cli::usage;
use crate::course::syllabus::{CONTENTS, COURSE_FILES, Contents, Course, Publisher};
use crate::host::{Host, Stream, path};
use crate::vm::project::archive::Entries;
use crate::vm::{Failure, Jdk, ProjectError};

/// A course that is published again whenever its folder has changed.
pub struct Edition {
    folder: String,
    shipped: Contents,
    pub(super) publisher: Publisher,
    pub(super) course: Course,
    mistakes: Vec<ProjectError>,
    /// Those of the folder's files when it was last read.
    #[cfg(target_arch = "wasm32")]
    stamps: Option<Vec<Stamp>>,
}

impl Edition {
    pub fn new(folder: &str, host: &mut dyn Host, jdk: &Jdk, package: &str) -> Result<Self, Failure> {
        let shipped = shipped(host.files(), package);
        let course = Course::read(host.files(), folder, &shipped)?;
        Ok(Self {
            folder: folder.into(),
            shipped,
            publisher: Publisher::new(jdk),
            course,
            mistakes: Vec::new(),
            #[cfg(target_arch = "wasm32")]
            stamps: None,
        })
    }

    /// Puts the course into the files of a site, in place of the one that is there.
    pub fn publish_into(mut self, site: &mut Entries, host: &mut dyn Host) -> Result<(), Failure> {
        self.mistakes = self.publisher.publish(&self.course, &self.shipped, host);
        if !self.mistakes.is_empty() {
            host.write(Stream::Err, self.mistakes.iter().map(spelt).collect::<String>().as_bytes());
            let mistakes = counted(self.mistakes.len(), "mistake");
            return Err(usage(format!("{} has {mistakes}, so nothing was published", self.folder)));
        }
        let published = self.publisher.published;
        let is_listed = |name: &String| {
            published.contents.lessons.iter().chain(&published.contents.assignments).any(|entry| entry.url == *name)
        };
        site.retain(|name, _| path::parent(name) != COURSE_FILES || is_listed(name));
        site.insert(CONTENTS.into(), serde_json::to_vec(&published.contents).expect("its keys are all text"));
        site.extend(published.files);
        Ok(())
    }
}

/// Only Node has a server.
#[cfg(target_arch = "wasm32")]
impl Edition {
    /// Reads the folder again if it has changed, and tells of its mistakes if they are news.
    pub fn refresh(&mut self, host: &mut dyn Host) {
        let before = std::mem::replace(&mut self.stamps, stamps(host.files(), &self.folder));
        if before.is_some() && before == self.stamps {
            return;
        }
        let mistakes = match Course::read(host.files(), &self.folder, &self.shipped) {
            Ok(course) => self.publisher.publish(&course, &self.shipped, host),
            Err(mistake) => vec![mistake],
        };
        if mistakes != self.mistakes {
            let news: String = mistakes.iter().map(spelt).collect();
            host.write(
                Stream::Err,
                if news.is_empty() { b"The mistakes have been mended.\n" } else { news.as_bytes() },
            );
        }
        self.mistakes = mistakes;
    }

    /// A file of the site that the course decides.
    pub fn file(&self, name: &str) -> Option<Vec<u8>> {
        let published = &self.publisher.published;
        if name != CONTENTS {
            return published.files.get(name).cloned();
        }
        let mistakes = Some(self.mistakes.iter().map(|mistake| mistake.0.clone()).collect());
        serde_json::to_vec(&Contents { mistakes, ..published.contents.clone() }).ok()
    }
}

/// A file's path, size and time of change.
#[cfg(target_arch = "wasm32")]
type Stamp = (String, u64, i64);

/// The page asks every second, and this is far quicker than reading the course. `None` if there is no telling.
#[cfg(target_arch = "wasm32")]
fn stamps(files: &mut dyn crate::host::FileSystem, folder: &str) -> Option<Vec<Stamp>> {
    // A link may lead round in a circle.
    const MOST_FILES: usize = 5000;
    let (mut found, mut pending) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = pending.pop() {
        for name in files.list(&folder).ok()?.iter().filter(|name| !name.starts_with('.') && *name != "node_modules") {
            let file = path::join(&folder, name);
            let metadata = files.metadata(&file, true).ok().filter(|_| found.len() < MOST_FILES)?;
            pending.extend((metadata.kind == crate::host::FileKind::Directory).then(|| file.clone()));
            found.push((file, metadata.size, metadata.modified));
        }
    }
    Some(found)
}
