//! `siphon check`: trying each part of a course in turn, and telling what came of it.

use super::{Edition, SITE, counted, spelt};
use crate::cli::arguments::Check;
use crate::course::syllabus::{Checker, Course, Findings};
use crate::host::{Host, Stream, path};
use crate::vm::{Failure, Jdk};

/// The exit status if a mistake has been found.
const MISTAKES_FOUND: i32 = 1;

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
        let Course { lessons, exercises, mut mistakes, .. } = edition.course.clone();
        mistakes.extend(edition.course.dead_links(host.files(), &path::join(package, SITE)));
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
