//! HotSpot's policy: small methods are inlined, and larger ones where the profile shows that the call is frequent.

use super::{CallSite, Decision, Policy};
use crate::options::Options;

/// The rules of C2, with the limits in these options.
pub struct HotSpot<'a>(pub &'a Options);

impl Policy for HotSpot<'_> {
    fn name(&self) -> &str {
        "hotspot"
    }

    fn reads_details(&self) -> bool {
        false
    }

    fn decide(&self, site: &CallSite) -> Decision {
        let options = self.0;
        let frequency = f64::from(site.count) / f64::from(site.caller_count.max(1));
        let hot = site.profiled && frequency >= options.inline_frequency_ratio;
        let (limit_name, limit) = match hot {
            true => ("FreqInlineSize", options.freq_inline_size),
            false => ("MaxInlineSize", options.max_inline_size),
        };
        let by_size = |decision: Decision| decision.comparing("bytecode size", site.callee_bytes, limit_name, limit);
        let by_frequency = |decision: Decision| {
            decision.weighing(site.count, site.caller_count, "InlineFrequencyRatio", options.inline_frequency_ratio)
        };

        if site.callee_bytes > limit && hot {
            let why = "The call is frequent, but the callee is too big even for a frequent call.";
            return by_size(Decision::refuse("hot-method-too-big", "hot method too big", why));
        }
        if site.callee_bytes > limit {
            let why = "The callee is too big for an infrequent call.";
            return by_frequency(by_size(Decision::refuse("too-big", "too big", why)));
        }
        if let Some(refusal) = self.already_compiled(site, hot).or_else(|| self.cold(site, frequency)) {
            return refusal;
        }
        if site.accessor {
            return by_size(Decision::accept("accessor", "accessor", "The callee only reads a field."));
        }
        if let Some(refusal) = self.too_much(site) {
            return refusal;
        }
        let accept = |why| by_size(Decision::accept("hot", "inline (hot)", why));
        match hot {
            true if site.callee_bytes > options.max_inline_size => {
                by_frequency(accept("The callee is small enough only because the call is frequent."))
            }
            true => accept("The call is frequent, and the callee is small enough for a frequent call."),
            false => accept("The callee is small enough to inline although the call is not frequent."),
        }
    }
}

impl HotSpot<'_> {
    fn already_compiled(&self, site: &CallSite, hot: bool) -> Option<Decision> {
        let (size, limit) = (site.callee_compiled_bytes, self.0.inline_small_code);
        let why = "The callee has compiled code of its own, which is too large to copy here.";
        if size > limit {
            let refusal = Decision::refuse("already-compiled-big", "already compiled into a big method", why);
            return Some(refusal.comparing("compiled size", size, "InlineSmallCode", limit));
        }
        (!hot && size > limit / 4).then(|| {
            let why = "The callee has compiled code of its own, which is too large to copy for an infrequent call.";
            Decision::refuse("already-compiled-medium", "already compiled into a medium method", why)
                .comparing("compiled size", size, "InlineSmallCode / 4", limit / 4)
                .weighing(site.count, site.caller_count, "InlineFrequencyRatio", self.0.inline_frequency_ratio)
        })
    }

    fn cold(&self, site: &CallSite, frequency: f64) -> Option<Decision> {
        // A constructor that stays a call makes its object escape, so C2 inlines those even where they are cold.
        let wanted = site.constructor && !site.throwable_constructor && self.0.do_escape_analysis;
        if site.callee_bytes <= self.0.max_trivial_size || !site.profiled || wanted {
            return None;
        }
        if site.count == 0 {
            let refusal = Decision::refuse("never-executed", "never executed", "The profile never saw this call.");
            return Some(refusal.comparing(
                "bytecode size",
                site.callee_bytes,
                "MaxTrivialSize",
                self.0.max_trivial_size,
            ));
        }
        let least = self.0.min_inline_frequency_ratio;
        (frequency < least).then(|| {
            Decision::refuse("low-frequency", "low call site frequency", "The call is too rare to be worth the space.")
                .comparing("calls per invocation", frequency, "MinInlineFrequencyRatio", least)
                .weighing(site.count, site.caller_count, "MinInlineFrequencyRatio", least)
        })
    }

    fn too_much(&self, site: &CallSite) -> Option<Decision> {
        let Options { max_inline_level, max_recursive_inline_level, desired_method_limit, .. } = *self.0;
        if site.depth > max_inline_level {
            let refusal = Decision::refuse("too-deep", "inlining too deep", "Too many inlined calls lead here.");
            return Some(refusal.comparing("depth", site.depth, "MaxInlineLevel", max_inline_level));
        }
        if site.recursion > max_recursive_inline_level {
            return Some(Decision::too_recursive(site.recursion, max_recursive_inline_level));
        }
        let total = site.inlined_bytes + site.callee_bytes;
        (total >= desired_method_limit).then(|| {
            Decision::refuse("method-limit", "size > DesiredMethodLimit", "This compilation has inlined its fill.")
                .comparing("inlined bytecode", total, "DesiredMethodLimit", desired_method_limit)
        })
    }
}
