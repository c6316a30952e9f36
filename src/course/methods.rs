//! Conditions on one method: its share of the profile, and the sizes of its bytecode and its compiled code.

use super::check::{Check, MethodLimit, ShareLimit};
use super::judge::{Finding, Run, bounds, names};
use crate::classfile::{Bytes, ClassFile};
use crate::events::{CompileEvent, EventBody};
use crate::vm::{Files, Profile};

pub fn findings(check: &Check, run: &Run) -> impl Iterator<Item = Finding> {
    let findings = [
        check.share.as_ref().map(|limit| share(limit, &run.profile)),
        check.bytecode_size.as_ref().map(|limit| bytecode(limit, &run.classes)),
        check.compiled_size.as_ref().map(|limit| compiled(limit, run, "operations", |code| code.operations)),
        check.spill_slots.as_ref().map(|limit| compiled(limit, run, "spill slots", |code| code.spill_slots)),
    ];
    findings.into_iter().flatten()
}

fn share(limit: &ShareLimit, profile: &Profile) -> Finding {
    // Each stack comes after its caller's.
    let mut counts: Vec<bool> = Vec::new();
    for stack in &profile.stacks {
        let is_callee = limit.with_callees && stack.caller.is_some_and(|caller| counts[caller as usize]);
        counts.push(is_callee || names(&limit.method, &profile.methods[stack.method as usize].method));
    }
    let (mut steps, mut all) = (0, 0);
    for share in &profile.shares {
        all += share.steps;
        steps += if counts[share.stack as usize] { share.steps } else { 0 };
    }
    let percent = 100.0 * steps as f64 / all.max(1) as f64;
    let holds = (limit.at_least.unwrap_or(0.0)..=limit.at_most.unwrap_or(100.0)).contains(&percent);
    // Rounded away from a limit that it misses, so that it never seems to meet it.
    let is_low = limit.at_least.is_some_and(|least| percent < least);
    let shown =
        if is_low || holds && limit.at_most.is_some() { (percent * 10.0).floor() } else { (percent * 10.0).ceil() }
            / 10.0;
    let [least, most] = [limit.at_least, limit.at_most].map(|it| it.map(|it| format!("{it}%")));
    let whose = if limit.with_callees { "with all that it calls" } else { "itself" };
    let mut message = format!("{} {whose} took {shown}% of the steps (wanted: {}).", limit.method, bounds(least, most));
    if profile.folded && limit.with_callees {
        message += " The profile had to fold some stacks, so this may leave out some of its callees.";
    }
    Finding::new(holds, message)
}

/// All the methods that are named count together, so that code cannot be hidden in a helper that the name covers.
fn bytecode(MethodLimit { method, at_most }: &MethodLimit, files: &Files) -> Finding {
    let mut sizes = Vec::new();
    for bytes in files.iter().filter(|(name, _)| name.ends_with(".class")).map(|(_, bytes)| bytes) {
        let Ok(class) = ClassFile::parse_trusted(Bytes::from_owner(bytes.clone())) else { continue };
        let named =
            class.methods.iter().filter(|it| names(method, &format!("{}::{}", class.name.replace('/', "."), it.name)));
        sizes.extend(named.filter_map(|it| Some(it.code.as_ref()?.bytes.len())));
    }
    if sizes.is_empty() {
        return Finding::new(false, format!("The program has no method {method}."));
    }
    let size: usize = sizes.iter().sum();
    let together = if sizes.len() > 1 { format!(", in {} methods", sizes.len()) } else { String::new() };
    let message = format!("The bytecode of {method} is {size} bytes{together} (wanted: at most {at_most}).");
    Finding::new(size <= *at_most as usize, message)
}

/// Goes by the largest of the method's compilations, less those that a later one for the same entry has replaced.
fn compiled(
    MethodLimit { method, at_most }: &MethodLimit,
    run: &Run,
    unit: &str,
    size: fn(&CompileEvent) -> u32,
) -> Finding {
    let mut last: Vec<(usize, &CompileEvent)> = Vec::new();
    for (index, event) in run.events.iter().enumerate() {
        if let EventBody::Compile(code) = &event.body
            && names(method, &code.method)
        {
            let entry = |it: &CompileEvent| (it.loader_id, it.osr_bci);
            last.retain(|(_, it)| {
                it.method != code.method || it.descriptor != code.descriptor || entry(it) != entry(code)
            });
            last.push((index, code));
        }
    }
    let Some((index, code)) = last.into_iter().max_by_key(|(_, code)| size(code)) else {
        return Finding::new(
            false,
            format!("{method} was never compiled, except perhaps inlined into another method."),
        );
    };
    let message =
        format!("The {unit} in the compiled code of {}: {} (wanted: at most {at_most}).", code.method, size(code));
    Finding { holds: size(code) <= *at_most, message, event: Some(index) }
}
