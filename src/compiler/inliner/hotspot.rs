//! HotSpot's policy: small methods are inlined, and larger ones where the profile shows that the call is frequent.
//!
//! The rules come in C2's order, because the first that objects gives the reason.

use super::{CallSite, Policy};
use crate::events::decision::{Decision, Inlined, NotInlined, Share, SizeLimit};
use crate::options::Options;

/// C2's `InlineThrowCount` and `InlineThrowMaxSize`. Inlined, a throw becomes a jump, which is worth a larger callee.
const MANY_THROWS: u32 = 50;
const THROWER_SIZE: u32 = 200;

/// The rules of C2, with the limits in these options.
pub struct HotSpot<'a>(pub &'a Options);

impl Policy for HotSpot<'_> {
    fn name(&self) -> &str {
        "hotspot"
    }

    fn reads_details(&self) -> bool {
        false
    }

    fn follows_c2(&self) -> bool {
        true
    }

    fn decide(&self, site: &CallSite) -> Decision {
        self.weigh(site).map_or_else(Decision::Keep, Decision::Inline)
    }

    fn overrules(&self, order: &Inlined, site: &CallSite) -> Option<NotInlined> {
        let is_limited = matches!(order, Inlined::CompileCommand) && !site.accessor;
        self.check_limits(site).err().filter(|_| is_limited)
    }
}

impl HotSpot<'_> {
    fn weigh(&self, site: &CallSite) -> Result<Inlined, NotInlined> {
        let reason = self.small_enough(site)?;
        if !site.unboxing {
            self.check_worth(site)?;
        }
        if site.accessor {
            return Ok(Inlined::Accessor { size: site.callee_bytes, limit: self.size_limit(site) });
        }
        if self.may_be_cold(site) && site.site_count == 0 && site.mature {
            return Err(NotInlined::NotReached { size: site.callee_bytes, limit: self.0.max_trivial_size });
        }
        if !self.0.inline {
            return Err(NotInlined::NotAnAccessor);
        }
        self.check_limits(site).map(|()| reason)
    }

    /// How often the site runs for each invocation of its caller, unless the profile is too young to say. C2 counts the
    /// calls on all receivers, even when it weighs the target for one.
    fn frequency(&self, site: &CallSite, least: f64) -> Option<Share> {
        // A lambda form always makes its call, however rare the call that led to it.
        let total = if site.from_lambda_form { site.site_count } else { site.caller_count };
        site.mature.then_some(Share { count: site.site_count, total, least })
    }

    /// An object that is made by a call escapes, and so does a box or an iterator that comes back from one.
    fn helps_escape_analysis(&self, site: &CallSite) -> bool {
        site.makes_object && self.0.do_escape_analysis && self.0.eliminate_allocations
    }

    fn size_limit(&self, site: &CallSite) -> SizeLimit {
        let frequency = self.frequency(site, self.0.inline_frequency_ratio);
        if site.profiled && frequency.is_some_and(|it| it.ratio() >= it.least) {
            SizeLimit::Frequent(self.0.freq_inline_size)
        } else if site.unboxing || self.helps_escape_analysis(site) {
            SizeLimit::ForEscapeAnalysis(self.0.freq_inline_size)
        } else {
            SizeLimit::Infrequent(self.0.max_inline_size)
        }
    }

    /// C2's `should_inline`.
    fn small_enough(&self, site: &CallSite) -> Result<Inlined, NotInlined> {
        let (size, limit) = (site.callee_bytes, self.size_limit(site));
        if site.callee_throws > MANY_THROWS && size < THROWER_SIZE {
            return Ok(Inlined::ManyThrows { throws: site.callee_throws, limit: MANY_THROWS });
        }
        let (frequency, medium) = (self.frequency(site, self.0.inline_frequency_ratio), self.0.inline_small_code / 4);
        match (limit, frequency) {
            (SizeLimit::Infrequent(_), _) if site.callee_compiled_bytes > medium => {
                Err(NotInlined::CompiledMedium { size: site.callee_compiled_bytes, limit: medium, frequency })
            }
            (SizeLimit::Infrequent(most), _) if size > most => Err(NotInlined::TooLarge { size, limit, frequency }),
            _ if size > limit.bytes() => Err(NotInlined::TooLargeThoughFavoured { size, limit }),
            (SizeLimit::Frequent(_), Some(frequency)) if size > self.0.max_inline_size => {
                Ok(Inlined::OnlyBecauseFrequent { size, limit, frequency })
            }
            _ => Ok(Inlined::SmallEnough { size, limit }),
        }
    }

    /// Whether a callee may be refused for being cold. Under `-Xcomp` everything is cold, so nothing is.
    fn may_be_cold(&self, site: &CallSite) -> bool {
        site.callee_bytes > self.0.max_trivial_size && !self.0.eager && (site.profiled || !site.mature)
    }

    /// C2's `should_not_inline`.
    fn check_worth(&self, site: &CallSite) -> Result<(), NotInlined> {
        if site.callee_compiled_bytes > self.0.inline_small_code {
            return Err(NotInlined::CompiledLarge {
                size: site.callee_compiled_bytes,
                limit: self.0.inline_small_code,
            });
        }
        if site.nested_exception_method {
            return Err(NotInlined::ExceptionMethod);
        }
        if !self.may_be_cold(site) {
            return Ok(());
        }
        if !site.callee_has_run {
            return Err(NotInlined::NeverExecuted { size: site.callee_bytes, limit: self.0.max_trivial_size });
        }
        let least = self.0.min_inline_frequency_ratio;
        match self.frequency(site, least) {
            _ if self.helps_escape_analysis(site) || least == 0.0 => Ok(()),
            Some(frequency) if frequency.ratio() >= least => Ok(()),
            frequency => Err(NotInlined::Rare(frequency)),
        }
    }

    fn check_limits(&self, site: &CallSite) -> Result<(), NotInlined> {
        let Options { max_inline_level, max_recursive_inline_level, desired_method_limit, .. } = *self.0;
        if site.level > max_inline_level {
            return Err(NotInlined::TooDeep { level: site.level, limit: max_inline_level });
        }
        if site.recursion > max_recursive_inline_level {
            return Err(NotInlined::TooRecursive { recursion: site.recursion, limit: max_recursive_inline_level });
        }
        let total = site.caller_tree_bytes + site.callee_bytes;
        if total >= desired_method_limit {
            return Err(NotInlined::CompilationFull { total, limit: desired_method_limit });
        }
        Ok(())
    }
}
