//! Holding one check against one finished run.

use std::ops::RangeInclusive;

use super::answers::Answers;
use super::check::{Budget, Check};
use super::report::excerpt;
use super::sites::{self, Place, Spot};
use super::{Assignment, Verdict, frame_questions, methods};
use crate::events::{Activation, EventBody, EventLog, Rule, StackPicture, TrapReason};
use crate::vm::{Failure, FailureKind, Files, Profile};

/// What is kept of a run.
pub struct Run {
    pub end: Result<i32, Failure>,
    pub out: String,
    pub err: String,
    pub events: EventLog,
    pub cost: u64,
    pub allocated: u64,
    pub policy_error: Option<String>,
    /// The program's class path.
    pub classes: Files,
    /// These are empty unless a check asked for them.
    pub profile: Profile,
    pub picture: Option<StackPicture>,
    pub visits: u32,
}

/// What the starter's program does under the built-in policy.
#[derive(Clone, Default)]
pub struct Baseline {
    pub measures: Measures,
    pub out: String,
}

/// What budgets are about.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Measures {
    pub cost: u64,
    /// The operations in all the code that was compiled.
    pub code_size: u64,
    /// The bytes of all the objects that were made.
    pub allocated: u64,
}

impl Run {
    pub fn measures(&self) -> Measures {
        let sizes = self.events.iter().map(|event| match &event.body {
            EventBody::Compile(compile) => u64::from(compile.operations),
            _ => 0,
        });
        Measures { cost: self.cost, code_size: sizes.sum(), allocated: self.allocated }
    }

    /// The positions of the events that pass a test.
    pub fn find(&self, test: impl Fn(&EventBody) -> bool) -> Vec<usize> {
        self.events.iter().enumerate().filter(|(_, event)| test(&event.body)).map(|(index, _)| index).collect()
    }
}

/// How one condition stands.
pub struct Finding {
    pub holds: bool,
    pub message: String,
    pub event: Option<usize>,
}

impl Finding {
    pub fn new(holds: bool, message: String) -> Self {
        Self { holds, message, event: None }
    }
}

/// `run` is `None` for a check that is only about an answer.
pub fn judge(
    assignment: &Assignment,
    check: &Check,
    run: Option<(&Run, &Baseline)>,
    answers: &Answers,
) -> (Verdict, Finding) {
    if let Some(stopped) = run.and_then(|(run, _)| ended_badly(check, run)) {
        return stopped;
    }
    let mut findings = run.map(|(run, _)| event_findings(assignment, check, run)).unwrap_or_default();
    match answers {
        Ok(given) => {
            // Only the lecturer reads a hidden check's message while it still matters.
            let (frame, tells) = (check.frame.as_ref().zip(run), check.hidden);
            findings.extend(frame.map(|(question, (run, _))| frame_questions::judge(question, given, run, tells)));
            findings.extend(check.answer.as_ref().map(|right| assignment.definition.judge_answer(right, given, tells)));
        }
        Err(error) if check.frame.is_some() || check.answer.is_some() => {
            return (Verdict::Unusable, Finding::new(false, excerpt(&error.0, 500)));
        }
        Err(_) => {}
    }
    if let Some((run, baseline)) = run {
        findings.extend(result_findings(check, run, baseline));
    }
    let holds = findings.iter().all(|finding| finding.holds);
    findings.retain(|finding| finding.holds == holds);
    let event = findings.iter().find_map(|finding| finding.event);
    let message = findings.into_iter().map(|finding| finding.message).collect::<Vec<_>>().join("\n");
    (if holds { Verdict::Passed } else { Verdict::Wrong }, Finding { holds, message, event })
}

/// The conditions on what the run printed and what it took.
fn result_findings(check: &Check, run: &Run, Baseline { measures: baseline, out }: &Baseline) -> Vec<Finding> {
    let (measures, mut findings) = (run.measures(), Vec::new());
    findings.extend(check.exit.map(|status| Finding::new(true, format!("The program ended with status {status}."))));
    findings.extend(check.output.as_ref().map(|expected| same_output(expected, &run.out)));
    findings.extend(check.output_as_starter.then(|| same_output(out, &run.out)));
    findings.extend(check.output_contains.as_ref().map(|part| {
        if lines(&run.out).join("\n").contains(&lines(part).join("\n")) {
            Finding::new(true, format!("The output has {part:?}."))
        } else {
            Finding::new(false, format!("The output should have {part:?}, but is:\n{}", excerpt(&run.out, 1000)))
        }
    }));
    findings.extend(check.cost.map(|budget| within("cost", "steps", measures.cost, budget, baseline.cost)));
    findings.extend(
        check.code_size.map(|it| within("code size", "operations", measures.code_size, it, baseline.code_size)),
    );
    findings
        .extend(check.allocated.map(|it| within("allocation", "bytes", measures.allocated, it, baseline.allocated)));
    findings.extend(methods::findings(check, run));
    findings
}

/// Why the run cannot pass this check, whatever its conditions are.
fn ended_badly(check: &Check, run: &Run) -> Option<(Verdict, Finding)> {
    let fail = |verdict, message, event| Some((verdict, Finding { holds: false, message, event }));
    if let Some(error) = &run.policy_error {
        let event = run.find(|body| matches!(body, EventBody::Inline(it) if it.is_policy_failure()));
        return fail(Verdict::Wrong, format!("Your policy failed: {}", excerpt(error, 2000)), event.first().copied());
    }
    // A historic bug that the assignment has switched on is the lesson, and no failure of Siphon's.
    let violation = run.find(|body| matches!(body, EventBody::Violation(it) if it.rule != Rule::Uninterruptible)).pop();
    let (status, detail) = match &run.end {
        Ok(status) => (*status, &run.err),
        Err(failure) if failure.kind == FailureKind::Internal && violation.is_some() => {
            (failure.kind.exit_status(), &failure.message)
        }
        Err(failure) => return fail(failure.kind.into(), excerpt(&failure.message, 2000), None),
    };
    let wanted = check.exit.unwrap_or(0);
    if status != wanted {
        let message = format!("The program ended with status {status}, not {wanted}.\n{}", excerpt(detail, 2000));
        return fail(Verdict::Wrong, message.trim_end().into(), violation);
    }
    // Otherwise a flood of harmless events could hide the ones that are counted.
    if check.reads_events() && run.events.is_truncated() {
        return fail(Verdict::Limit, format!("The run made more than {} events.", run.events.counted() - 1), None);
    }
    if check.remark.is_some() && sites::lacks_remarks(run) {
        return fail(Verdict::Limit, "The run made more remarks than its log has room for.".into(), None);
    }
    None
}

/// Whether `pattern` names a method. It may leave out the package, and end in `*`.
pub fn names(pattern: &str, method: &str) -> bool {
    let without_package = method.rsplit_once('.').map_or(method, |(_, rest)| rest);
    let fits = |name: &str| pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start));
    fits(method) || fits(without_package)
}

/// A pattern that names no method is about the program's own, not the class library's.
pub fn is_about(pattern: &Option<String>, method: &str, jdk: bool) -> bool {
    pattern.as_ref().map_or(!jdk, |pattern| names(pattern, method))
}

pub fn is<T: PartialEq>(pattern: &Option<T>, value: &T) -> bool {
    pattern.as_ref().is_none_or(|pattern| pattern == value)
}

pub fn phrase(words: &str, value: &Option<impl std::fmt::Display>) -> String {
    value.as_ref().map_or(String::new(), |value| format!(" {words} {value}"))
}

fn event_findings(assignment: &Assignment, check: &Check, run: &Run) -> Vec<Finding> {
    let place = |method, file: &Option<String>, line| Place {
        method,
        file: file.as_ref().and_then(|file| assignment.source_named(check, file)),
        line,
    };
    let mut findings = Vec::new();
    findings.extend(check.inline.as_ref().map(|it| sites::inlining(it, &place(&it.caller, &it.file, it.line), run)));
    findings.extend(check.remark.as_ref().map(|it| sites::remarks(it, &place(&it.method, &it.file, it.line), run)));
    if let Some(it) = &check.compile {
        let found = run
            .find(|body| matches!(body, EventBody::Compile(event) if is_about(&it.method, &event.method, event.jdk)));
        findings.push(count(format!("Compilations{}", phrase("of", &it.method)), &found, it.wanted()));
    }
    if let Some(it) = &check.osr {
        let found = run.find(|body| {
            matches!(body, EventBody::Osr(event) if is_about(&it.method, &event.method, event.jdk)
                && is(&it.bci, &event.bci) && is(&it.line, &event.line.unwrap_or(0)))
        });
        let place = phrase("in", &it.method) + &phrase("at line", &it.line) + &phrase("at bci", &it.bci);
        findings.push(count(format!("On-stack replacements{place}"), &found, it.wanted()));
    }
    if let Some(it) = &check.deopt {
        let (reason, place) = (it.reason.map(TrapReason::name), place(&it.method, &it.file, it.line));
        let is_there = |frame: &Activation| {
            let &Activation { ref method, ref descriptor, loader_id, bci, source_file: ref file, line, jdk, .. } =
                frame;
            place.has(Spot { method, descriptor, loader_id, bci, file, line, jdk })
        };
        let found = run.find(|body| {
            matches!(body, EventBody::Deopt(event) if is(&reason, &event.reason.as_str())
                && event.frames.iter().any(is_there))
        });
        let what = format!("Deoptimisations{}{}", place.words("of"), phrase("for", &reason));
        findings.push(count(what, &found, it.wanted()));
    }
    if let Some(it) = &check.warning {
        let found =
            run.find(|body| matches!(body, EventBody::Warning(event) if is_about(&it.subject, &event.subject, false)));
        findings.push(count(format!("Warnings{}", phrase("about", &it.subject)), &found, it.wanted()));
    }
    if let Some(it) = &check.collections {
        let found = run.find(|body| matches!(body, EventBody::Collection(event) if is(&it.major, &event.major)));
        let what =
            it.major.map_or("Collections", |major| if major { "Major collections" } else { "Minor collections" });
        findings.push(count(what.into(), &found, it.wanted()));
    }
    findings
}

pub fn bounds(least: Option<String>, most: Option<String>) -> String {
    match (least, most) {
        (Some(least), Some(most)) if least == most => format!("exactly {most}"),
        (Some(least), Some(most)) => format!("{least} to {most}"),
        (Some(least), None) => format!("at least {least}"),
        (None, most) => most.filter(|most| most != "0").map_or("none".into(), |most| format!("at most {most}")),
    }
}

pub fn count(what: String, found: &[usize], wanted: RangeInclusive<usize>) -> Finding {
    let (least, most) = (*wanted.start(), *wanted.end());
    let bounds = bounds(
        (least > 0 || most == usize::MAX).then(|| least.to_string()),
        (most < usize::MAX).then(|| most.to_string()),
    );
    let message = format!("{what}: {} (wanted: {bounds}).", found.len());
    Finding { holds: wanted.contains(&found.len()), message, event: found.get(most).or(found.first()).copied() }
}

fn within(quantity: &str, unit: &str, value: u64, budget: Budget, baseline: u64) -> Finding {
    let (limit, origin) = match budget {
        Budget::AtMost(limit) => (limit, String::new()),
        Budget::PercentOfBaseline(percent) => (
            baseline.saturating_mul(percent.into()) / 100,
            format!(", which is {percent}% of the baseline's {baseline}"),
        ),
    };
    Finding::new(value <= limit, format!("The {quantity} is {value} {unit} (wanted: at most {limit}{origin})."))
}

/// Spaces at the end of a line, and empty lines at the end, cannot be seen and so do not count.
fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

fn same_output(expected: &str, actual: &str) -> Finding {
    let (expected, actual) = (lines(expected), lines(actual));
    let Some(line) = (0..expected.len().max(actual.len())).find(|&line| expected.get(line) != actual.get(line)) else {
        return Finding::new(true, "The output is right.".into());
    };
    let show = |lines: &[&str]| lines.get(line).map_or("(the end of the output)".into(), |text| excerpt(text, 300));
    let message =
        format!("The output differs at line {}.\nexpected: {}\n   found: {}", line + 1, show(&expected), show(&actual));
    Finding::new(false, message)
}
