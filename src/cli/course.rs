//! The commands about a course's folder: `new`, `check`, and what `site` and `serve` do with one.

use super::arguments::{Check, New};
use super::{unwritable, usage};
use crate::course::syllabus::{
    ASSIGNMENTS, CONTENTS, COURSE_FILES, Checker, Contents, Course, Findings, OUTLINE, Publisher,
};
use crate::host::{FileSystem, Host, Stream, path};
use crate::vm::project::archive::{Allowance, Entries};
use crate::vm::project::gather::read_folder;
use crate::vm::{Failure, Jdk, ProjectError};

pub const SITE: &str = "pkg/site";
const SHIPPED_COURSE: &str = "lessons";
const TEMPLATE: &str = "templates/course";

/// The exit status of `siphon check` if it has found a mistake.
const MISTAKES_FOUND: i32 = 1;

/// The contents of the course that Siphon comes with. While that is being built, there are none.
fn shipped(files: &mut dyn FileSystem, package: &str) -> Contents {
    let json = files.read(&path::join(&path::join(package, SITE), CONTENTS)).unwrap_or_default();
    serde_json::from_slice(&json).unwrap_or_default()
}

/// A mistake as compilers print theirs, with whatever follows its first line set in.
fn spelt(mistake: &ProjectError) -> String {
    mistake.0.lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n    ") + "\n"
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn new(New { folder, copy }: New, host: &mut dyn Host, package: &str) -> Result<(), Failure> {
    let files = host.files();
    let mut read = |folder: &str| read_folder(files, &path::join(package, folder), &mut Allowance::default());
    let mut entries = if copy.is_empty() { read(TEMPLATE)? } else { Entries::new() };
    for id in &copy {
        let all = read(SHIPPED_COURSE)?;
        let is_its =
            |name: &String| [format!("{id}/"), format!("{ASSIGNMENTS}/{id}/")].iter().any(|it| name.starts_with(it));
        if id == ASSIGNMENTS || !all.keys().any(is_its) {
            let known = shipped(files, package).ids().concat().join(", ");
            return Err(usage(format!("--copy {id}: the shipped lessons and assignments are {known}")));
        }
        entries.extend(all.into_iter().filter(|(name, _)| is_its(name)));
    }
    let places = entries.into_iter().map(|(name, bytes)| (path::join(&folder, &name), bytes));
    let entries: Entries = places.collect();
    if let Some(taken) = entries.keys().find(|name| files.metadata(name, false).is_ok()) {
        return Err(usage(format!("{taken} is there already, so nothing was written")));
    }
    for (name, bytes) in &entries {
        files.write(name, bytes).map_err(unwritable(name))?;
    }
    let word = crate::compare::quoted(&files.spelt_path(&folder));
    let made = if copy.is_empty() { format!("a lesson, an assignment and a {OUTLINE}") } else { copy.join(", ") };
    let next = format!(
        "{word} now has {made}. To see it, and to test it:\n  siphon serve --course {word}\n  siphon check {word}\n"
    );
    host.write(Stream::Out, next.as_bytes());
    Ok(())
}

/// A course that is published again whenever its folder has changed.
pub struct Edition {
    folder: String,
    shipped: Contents,
    publisher: Publisher,
    course: Course,
    mistakes: Vec<ProjectError>,
}

impl Edition {
    pub fn new(folder: &str, host: &mut dyn Host, jdk: &Jdk, package: &str) -> Result<Self, Failure> {
        let shipped = shipped(host.files(), package);
        let course = Course::read(host.files(), folder, &shipped)?;
        Ok(Self { folder: folder.into(), shipped, publisher: Publisher::new(jdk), course, mistakes: Vec::new() })
    }

    /// Reads the folder again, and tells of its mistakes if they are news.
    #[cfg(target_arch = "wasm32")]
    pub fn refresh(&mut self, host: &mut dyn Host) {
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
    #[cfg(target_arch = "wasm32")]
    pub fn file(&self, name: &str) -> Option<Vec<u8>> {
        let published = &self.publisher.published;
        if name != CONTENTS {
            return published.files.get(name).cloned();
        }
        let mistakes = Some(self.mistakes.iter().map(|mistake| mistake.0.clone()).collect());
        serde_json::to_vec(&Contents { mistakes, ..published.contents.clone() }).ok()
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

/// `siphon check`, which has done all that needs no browser.
pub struct Checking {
    pub edition: Edition,
    /// The command that starts the browser, if there is one and it has anything to do.
    pub browser: Option<Vec<String>>,
    mistakes: usize,
    unchecked: usize,
}

/// What the page reports of a step that does not show what it should.
#[cfg(target_arch = "wasm32")]
#[derive(serde::Deserialize, tsify::Tsify)]
struct PageFinding {
    lesson: String,
    /// Counted from 0.
    step: usize,
    /// Such as `shows.1`.
    key: String,
    message: String,
    /// Whether it is only advice: a text that has to be scrolled, say.
    is_warning: bool,
}

impl Checking {
    pub fn new(options: Check, host: &mut dyn Host, jdk: &Jdk, package: &str) -> Result<Self, Failure> {
        let edition = Edition::new(&options.folder, host, jdk, package)?;
        let Course { lessons, exercises, mistakes, .. } = edition.course.clone();
        let unchecked = lessons.iter().map(|lesson| lesson.claims_about_the_page()).sum();
        let browser = options.browser.filter(|_| !lessons.is_empty()).map(|it| crate::options::words::in_field(&it));
        let mut checking = Self { edition, browser, mistakes: 0, unchecked };
        checking.tell(&Findings { mistakes, ..Findings::default() }, host);
        let mut checker = Checker::new(jdk);
        for lesson in &lessons {
            checking.tell_of(&format!("lesson {}", lesson.id), &checker.lesson(lesson, host), host);
        }
        for exercise in &exercises {
            checking.tell_of(&format!("assignment {}", exercise.id), &checker.assignment(exercise, host), host);
        }
        // The page would only find the same mistakes again.
        checking.browser = checking.browser.filter(|_| checking.mistakes == 0);
        Ok(checking)
    }

    fn tell_of(&mut self, part: &str, findings: &Findings, host: &mut dyn Host) {
        let mark = if findings.mistakes.is_empty() { "ok  " } else { "FAIL" };
        let summary = if findings.summary.is_empty() { String::new() } else { format!(": {}", findings.summary) };
        host.write(Stream::Out, format!("{mark}  {part}{summary}\n").as_bytes());
        self.tell(findings, host);
    }

    fn tell(&mut self, Findings { mistakes, warnings, .. }: &Findings, host: &mut dyn Host) {
        let warnings = warnings.iter().map(|warning| format!("warning: {}", spelt(warning)));
        host.write(Stream::Out, mistakes.iter().map(spelt).chain(warnings).collect::<String>().as_bytes());
        self.mistakes += mistakes.len();
    }

    /// Takes what the page found on its way through the lessons.
    #[cfg(target_arch = "wasm32")]
    pub fn hear_from_page(&mut self, json: &str, host: &mut dyn Host) -> Result<(), serde_json::Error> {
        let mut findings = Findings::default();
        for PageFinding { lesson, step, key, message, is_warning } in serde_json::from_str::<Vec<_>>(json)? {
            let own = self.edition.course.lessons.iter().find(|own| own.id == lesson);
            let list = if is_warning { &mut findings.warnings } else { &mut findings.mistakes };
            list.extend(own.map(|lesson| lesson.mistake(step, &key, &message)));
        }
        self.tell_of("the lessons in a browser", &findings, host);
        let published = self.edition.publisher.published.contents.ids();
        let left_out = self.edition.course.lessons.iter().filter(|lesson| !published[0].contains(&lesson.id.as_str()));
        self.unchecked = left_out.map(|lesson| lesson.claims_about_the_page()).sum();
        Ok(())
    }

    /// The ids of the lessons that the page is to go through.
    #[cfg(target_arch = "wasm32")]
    pub fn own_lessons(&self) -> Vec<String> {
        self.edition.course.lessons.iter().map(|lesson| lesson.id.clone()).collect()
    }

    /// Sums up, and returns the exit status.
    pub fn finish(&self, host: &mut dyn Host) -> i32 {
        let Course { lessons, exercises, .. } = &self.edition.course;
        let verdict = if self.mistakes == 0 { "no mistakes".into() } else { counted(self.mistakes, "mistake") };
        let mut sum =
            format!("{} and {}: {verdict}\n", counted(lessons.len(), "lesson"), counted(exercises.len(), "assignment"));
        if self.unchecked > 0 {
            let why = match self.browser {
                Some(_) => "in lessons that the course leaves out",
                None => "which --browser checks once nothing else is wrong",
            };
            sum += &format!(
                "Not checked: {} about what the page draws (shows, point), {why}\n",
                counted(self.unchecked, "claim")
            );
        }
        host.write(Stream::Out, sum.as_bytes());
        if self.mistakes == 0 { 0 } else { MISTAKES_FOUND }
    }
}
