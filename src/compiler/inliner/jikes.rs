//! Jikes RVM's policy: estimate the callee's machine code, discount it for what is known about the arguments, and
//! hold that against a limit that grows with the call's share of all calls.

use super::{Argument, CallSite, Policy, Protection};
use crate::events::decision::{Decision, Estimate, Inlined, NotInlined, Share};

const TRIVIAL_SIZE: u32 = 11;
const MASSIVE_ROOT: u32 = 2048;
const BASE_LIMIT: u32 = 23;
const HOT_LIMIT: u32 = 119;
const FULL_LIMIT_DEPTH: u32 = 5;
const LEAST_GUARDED_SHARE: f64 = 0.4;
/// Jikes RVM prices every guard as its configured kind, which by default is a code patch.
const GUARD_COST: u32 = 7;
/// Jikes RVM weighs an edge in timer samples. Siphon counts every call, and takes this many as one sample.
const CALLS_PER_SAMPLE: u32 = 100;

/// The rules of `DefaultInlineOracle` at O2.
pub struct Jikes;

impl Policy for Jikes {
    fn name(&self) -> &str {
        "jikes"
    }

    fn overrules(&self, order: &Inlined, site: &CallSite) -> Option<NotInlined> {
        (matches!(order, Inlined::InlinePragma) && site.recursion > 0).then_some(NotInlined::Recursive)
    }

    fn decide(&self, site: &CallSite) -> Decision {
        if site.throwable_constructor {
            return Decision::Keep(NotInlined::ThrowableConstructor);
        }
        let size = discounted_size(site);
        if site.protection == Protection::None && !site.interface_call && site.recursion == 0 && size < TRIVIAL_SIZE {
            return Decision::Inline(Inlined::Trivial { size, limit: TRIVIAL_SIZE });
        }
        if site.root_estimate > MASSIVE_ROOT {
            return Decision::Keep(NotInlined::MassiveRoot { size: site.root_estimate, limit: MASSIVE_ROOT });
        }
        if site.recursion > 0 {
            return Decision::Keep(NotInlined::Recursive);
        }
        // An object that was there before the compiled method was entered cannot have a class that is loaded later.
        let preexists = site.arguments.first().is_some_and(|&it| it == Argument::Preexisting || it.is_constant());
        let guarded = site.protection == Protection::Guard || site.protection == Protection::Assumption && !preexists;
        let sampled = site.count > 3 * CALLS_PER_SAMPLE;
        if sampled && guarded && site.share < LEAST_GUARDED_SHARE {
            let share = Share { count: site.count, total: site.site_count, least: LEAST_GUARDED_SHARE };
            return Decision::Keep(NotInlined::MinorTarget { fraction: site.share, share });
        }
        let cost = size + if guarded { GUARD_COST } else { 0 };
        let mut limit = if sampled && cost > BASE_LIMIT { profiled_limit(site) } else { BASE_LIMIT };
        let caller_depth = site.depth - 1;
        if caller_depth > FULL_LIMIT_DEPTH {
            limit /= caller_depth - FULL_LIMIT_DEPTH + 1;
        }
        let estimate = Estimate { cost, includes_guard: guarded, limit };
        if cost <= limit {
            Decision::Inline(Inlined::WithinLimit(estimate))
        } else {
            Decision::Keep(NotInlined::OverLimit(estimate))
        }
    }
}

/// The limit rises in a straight line with the call's share of all calls, and is at its highest from 1%.
fn profiled_limit(site: &CallSite) -> u32 {
    let weight = f64::from(site.count) / site.total_count.max(1) as f64;
    if weight > 0.01 { HOT_LIMIT } else { 2 * BASE_LIMIT + (7300.0 * weight) as u32 }
}

fn discounted_size(site: &CallSite) -> u32 {
    let percent = site.arguments.iter().map(|argument| match argument {
        Argument::ExactObject => 15,
        Argument::ObjectConstant => 10,
        Argument::Preexisting | Argument::IntConstant | Argument::ExactArray => 5,
        Argument::Unknown | Argument::OtherConstant => 0,
    });
    site.callee_estimate * (100 - percent.sum::<u32>().min(40)) / 100
}
