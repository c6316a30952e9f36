//! HotSpot's policy: small methods are inlined, and larger ones where the profile shows that the call is frequent.

use super::{CallSite, Policy};
use crate::events::decision::{Decision, Inlined, NotInlined, Share, SizeLimit};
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
        let (options, size) = (self.0, site.callee_bytes);
        let frequency = Share { count: site.count, total: site.caller_count, least: options.inline_frequency_ratio };
        let hot = site.profiled && frequency.ratio() >= frequency.least;
        let limit = if hot {
            SizeLimit::Frequent(options.freq_inline_size)
        } else {
            SizeLimit::Infrequent(options.max_inline_size)
        };

        if size > limit.bytes() && hot {
            Decision::Keep(NotInlined::TooLargeThoughFrequent { size, limit })
        } else if size > limit.bytes() {
            Decision::Keep(NotInlined::TooLarge { size, limit, frequency })
        } else if let Some(reason) = self.already_compiled(site, hot, frequency).or_else(|| self.cold(site)) {
            Decision::Keep(reason)
        } else if site.accessor {
            Decision::Inline(Inlined::Accessor { size, limit })
        } else if let Some(reason) = self.too_much(site) {
            Decision::Keep(reason)
        } else if size > options.max_inline_size {
            Decision::Inline(Inlined::OnlyBecauseFrequent { size, limit, frequency })
        } else {
            Decision::Inline(Inlined::SmallEnough { size, limit })
        }
    }
}

impl HotSpot<'_> {
    fn already_compiled(&self, site: &CallSite, hot: bool, frequency: Share) -> Option<NotInlined> {
        let (size, limit) = (site.callee_compiled_bytes, self.0.inline_small_code);
        if size > limit {
            return Some(NotInlined::CompiledLarge { size, limit });
        }
        (!hot && size > limit / 4).then_some(NotInlined::CompiledMedium { size, limit: limit / 4, frequency })
    }

    fn cold(&self, site: &CallSite) -> Option<NotInlined> {
        // A constructor that stays a call makes its object escape, so C2 inlines those even where they are cold.
        let wanted = site.constructor && !site.throwable_constructor && self.0.do_escape_analysis;
        if site.callee_bytes <= self.0.max_trivial_size || !site.profiled || wanted {
            return None;
        }
        if site.count == 0 {
            return Some(NotInlined::NeverExecuted { size: site.callee_bytes, limit: self.0.max_trivial_size });
        }
        let frequency = Share { count: site.count, total: site.caller_count, least: self.0.min_inline_frequency_ratio };
        (frequency.ratio() < frequency.least).then_some(NotInlined::Rare(frequency))
    }

    fn too_much(&self, site: &CallSite) -> Option<NotInlined> {
        let Options { max_inline_level, max_recursive_inline_level, desired_method_limit, .. } = *self.0;
        if site.depth > max_inline_level {
            return Some(NotInlined::TooDeep { depth: site.depth, limit: max_inline_level });
        }
        if site.recursion > max_recursive_inline_level {
            return Some(NotInlined::TooRecursive { recursion: site.recursion, limit: max_recursive_inline_level });
        }
        let total = site.inlined_bytes + site.callee_bytes;
        (total >= desired_method_limit).then_some(NotInlined::CompilationFull { total, limit: desired_method_limit })
    }
}
