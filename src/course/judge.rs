//! Holding one check against one finished run.

use std::ops::RangeInclusive;

use super::Verdict;
use super::answers::{self, Answers};
use super::check::{Budget, Check, InlinePattern};
use super::report::excerpt;
use crate::events::{EventBody, EventLog, InlineEvent, Rule, TrapReason};
use crate::vm::{Failure, FailureKind};

/// What is kept of a run.
pub struct Run {
    pub end: Result<i32, Failure>,
    pub out: String,
    pub err: String,
    pub events: EventLog,
    pub cost: u64,
    pub policy_error: Option<String>,
}

/// What budgets are about.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Measures {
    pub cost: u64,
    /// The operations in all the code that was compiled.
    pub code_size: u64,
}

impl Run {
    pub fn measures(&self) -> Measures {
        let sizes = self.events.iter().map(|event| match &event.body {
            EventBody::Compile(compile) => u64::from(compile.operations),
            _ => 0,
        });
        Measures { cost: self.cost, code_size: sizes.sum() }
    }

    /// The positions of the events that pass a test.
    fn find(&self, test: impl Fn(&EventBody) -> bool) -> Vec<usize> {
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

pub fn judge(check: &Check, run: &Run, baseline: Measures, answers: &Answers) -> (Verdict, Finding) {
    if let Some(stopped) = ended_badly(check, run) {
        return stopped;
    }
    let (measures, mut findings) = (run.measures(), event_findings(check, run));
    if let Some(question) = &check.frame {
        match answers {
            Ok(answers) => findings.push(answers::judge(question, answers, &run.events)),
            Err(error) => return (Verdict::Unusable, Finding::new(false, excerpt(&error.0, 500))),
        }
    }
    findings.extend(check.exit.map(|status| Finding::new(true, format!("The program ended with status {status}."))));
    findings.extend(check.output.as_ref().map(|expected| same_output(expected, &run.out)));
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

    let holds = findings.iter().all(|finding| finding.holds);
    findings.retain(|finding| finding.holds == holds);
    let event = findings.iter().find_map(|finding| finding.event);
    let message = findings.into_iter().map(|finding| finding.message).collect::<Vec<_>>().join("\n");
    (if holds { Verdict::Passed } else { Verdict::Wrong }, Finding { holds, message, event })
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
    None
}

/// Whether `pattern` names a method. It may leave out the package, and end in `*`.
pub fn names(pattern: &str, method: &str) -> bool {
    let without_package = method.rsplit_once('.').map_or(method, |(_, rest)| rest);
    let fits = |name: &str| pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start));
    fits(method) || fits(without_package)
}

/// A pattern that names no method is about the program's own, not the class library's.
fn is_about(pattern: &Option<String>, method: &str, jdk: bool) -> bool {
    pattern.as_ref().map_or(!jdk, |pattern| names(pattern, method))
}

fn is<T: PartialEq>(pattern: &Option<T>, value: &T) -> bool {
    pattern.as_ref().is_none_or(|pattern| pattern == value)
}

fn phrase(words: &str, value: &Option<impl std::fmt::Display>) -> String {
    value.as_ref().map_or(String::new(), |value| format!(" {words} {value}"))
}

fn event_findings(check: &Check, run: &Run) -> Vec<Finding> {
    let mut findings = Vec::from_iter(check.inline.as_ref().map(|pattern| inlining(pattern, run)));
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
        let reason = it.reason.map(TrapReason::name);
        let found = run.find(|body| {
            matches!(body, EventBody::Deopt(event) if is(&reason, &event.reason.as_str())
                && event.frames.iter().any(|frame| is_about(&it.method, &frame.method, frame.jdk)))
        });
        let what = format!("Deoptimisations{}{}", phrase("of", &it.method), phrase("for", &reason));
        findings.push(count(what, &found, it.wanted()));
    }
    if let Some(it) = &check.warning {
        let found =
            run.find(|body| matches!(body, EventBody::Warning(event) if is_about(&it.subject, &event.subject, false)));
        findings.push(count(format!("Warnings{}", phrase("about", &it.subject)), &found, it.wanted()));
    }
    findings
}

fn inlining(pattern: &InlinePattern, run: &Run) -> Finding {
    let inlined = pattern.inlined.unwrap_or(true);
    let is_site = |event: &InlineEvent| {
        is_about(&pattern.caller, &event.caller, event.caller_jdk && pattern.callee.is_none())
            && is_about(&pattern.callee, &event.callee, false)
    };
    let found = run.find(|body| {
        matches!(body, EventBody::Inline(event) if is_site(event) && event.inlined == inlined && is(&pattern.reason, &event.reason))
    });
    let site = phrase("to", &pattern.callee) + &phrase("from", &pattern.caller);
    let what =
        format!("Calls{site} that were {}{}", if inlined { "inlined" } else { "kept" }, phrase("for", &pattern.reason));
    let mut finding = count(what, &found, pattern.wanted());
    if found.len() < *pattern.wanted().start() {
        // What happened in its place is what the student needs to see.
        let decisions = || {
            run.events.iter().enumerate().rev().filter_map(|(index, event)| match &event.body {
                EventBody::Inline(event) => Some((index, event)),
                _ => None,
            })
        };
        let is_near = |event: &InlineEvent| pattern.caller.as_ref().is_some_and(|caller| names(caller, &event.caller));
        let near = decisions().find(|(_, event)| is_near(event) && !event.inlined);
        match decisions().find(|(_, event)| is_site(event)).or(near) {
            Some((index, event)) => {
                let verb = if event.inlined { "inlined" } else { "kept" };
                let why = excerpt(&event.explanation, 400);
                finding.message +=
                    &format!(" The call to {} was {verb} ({}): {why}", excerpt(&event.callee, 200), event.reason);
                finding.event = Some(index);
            }
            None => finding.message += " No compilation met such a call.",
        }
    }
    finding
}

fn count(what: String, found: &[usize], wanted: RangeInclusive<usize>) -> Finding {
    let (least, most) = (*wanted.start(), *wanted.end());
    let bounds = match (least, most) {
        (_, 0) => "none".into(),
        (0, _) => format!("at most {most}"),
        (_, usize::MAX) => format!("at least {least}"),
        _ if least == most => format!("exactly {most}"),
        _ => format!("{least} to {most}"),
    };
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
