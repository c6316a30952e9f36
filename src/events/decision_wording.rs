//! Each inlining decision in words: its code in a trace, its message in HotSpot's log, and a sentence for the student.

use super::decision::{Advice, Decision, Estimate, Inlined, NotInlined, Share, SizeLimit, UnknownTarget};
use super::{CallShare, Comparison, InlineEvent};

/// The codes of the decisions that readers of events look for.
const INTRINSIC: &str = "intrinsic";
const VIRTUAL_CALL: &str = "virtual-call";
const PURE: &str = "pure-pragma";
const POLICY_FAILED: &str = "policy-failed";

impl InlineEvent {
    /// An event that has the decision, and nothing yet about the call.
    pub(crate) fn of(decision: &Decision) -> Self {
        match decision {
            Decision::Inline(reason) => Self { inlined: true, ..inlined(reason) },
            Decision::Keep(reason) => not_inlined(reason),
        }
    }

    pub(crate) fn is_intrinsic(&self) -> bool {
        self.reason == INTRINSIC
    }

    /// Whether the callee's bytecode took the place of the call.
    pub(crate) fn was_parsed(&self) -> bool {
        self.inlined && ![INTRINSIC, PURE].contains(&&*self.reason)
    }

    pub(crate) fn is_virtual_call(&self) -> bool {
        self.reason == VIRTUAL_CALL
    }

    pub(crate) fn is_policy_failure(&self) -> bool {
        self.reason == POLICY_FAILED
    }

    /// Adds the numbers that the rule compared.
    fn comparing(self, quantity: &str, value: impl Into<f64>, limit_name: &str, limit: impl Into<f64>) -> Self {
        let (quantity, limit_name) = (quantity.into(), limit_name.into());
        Self { compared: Some(Comparison { quantity, value: value.into(), limit_name, limit: limit.into() }), ..self }
    }

    fn comparing_size(self, size: u32, limit: SizeLimit) -> Self {
        let flag = match limit {
            SizeLimit::Frequent(_) | SizeLimit::ForEscapeAnalysis(_) => "FreqInlineSize",
            SizeLimit::Infrequent(_) => "MaxInlineSize",
        };
        self.comparing("bytecode size", size, flag, limit.bytes())
    }

    fn comparing_estimate(self, Estimate { cost, includes_guard, limit }: Estimate) -> Self {
        let quantity = if includes_guard { "estimated size with guard" } else { "estimated size" };
        self.comparing(quantity, cost, "limit", limit)
    }

    /// Adds the share that the rule weighed, and ends the explanation with it: `(500 of 5,000 calls, against 25%)`.
    fn weighing(self, Share { count, total, least }: Share, limit_name: &str) -> Self {
        let between = if count > total { "times in" } else { "of" };
        let calls = if total == 1 { "call" } else { "calls" };
        // Single precision drops the noise that multiplying leaves in the last digits.
        let percent = (100.0 * least) as f32;
        let share = format!("{} {between} {} {calls}, against {percent}%", with_commas(count), with_commas(total));
        Self {
            explanation: format!("{} ({share}).", self.explanation.trim_end_matches('.')),
            share: Some(CallShare { count, total, limit_name: limit_name.into(), limit: least }),
            ..self
        }
    }

    /// The same for a site's frequency, which a young profile does not give.
    fn weighing_frequency(self, frequency: Option<Share>, limit_name: &str) -> Self {
        let young =
            "No call counts as frequent here, because the caller has run too seldom for its profile to be trusted.";
        match frequency {
            Some(frequency) => self.weighing(frequency, limit_name),
            None => Self { explanation: format!("{} {young}", self.explanation), ..self },
        }
    }
}

fn worded(code: &str, message: &str, explanation: &str) -> InlineEvent {
    let (reason, message, explanation) = (code.into(), message.into(), explanation.into());
    InlineEvent { reason, message, explanation, ..InlineEvent::default() }
}

fn inlined(reason: &Inlined) -> InlineEvent {
    // HotSpot's log calls every inlined call hot, whether or not it is frequent.
    let hot = |why| worded("hot", "inline (hot)", why);
    match *reason {
        Inlined::Intrinsic => {
            worded(INTRINSIC, "intrinsic", "The compiler knows what this method does, and does it without a call.")
        }
        Inlined::VmRoutine => {
            worded(INTRINSIC, "intrinsic", "The VM has a routine of its own for this method, and the code calls that.")
        }
        Inlined::Pure => {
            let why = "The callee is marked @Pure and its arguments are constants, so the compiler ran it and kept the result.";
            worded(PURE, "evaluated by @Pure", why)
        }
        Inlined::CompileCommand => {
            let why = "A -XX:CompileCommand orders the callee to be inlined, whatever its size.";
            worded("forced-by-command", "force inline by CompileCommand", why)
        }
        Inlined::ForceInlineAnnotation => {
            let why = "The library marks the callee @ForceInline.";
            worded("force-inline-annotation", "force inline by annotation", why)
        }
        Inlined::InlinePragma => {
            let why = "The callee is marked @Inline, and the pragma's condition holds.";
            worded("inline-pragma", "force inline by @Inline", why)
        }
        Inlined::Accessor { size, limit } => {
            worded("accessor", "accessor", "The callee only gets or sets a field.").comparing_size(size, limit)
        }
        Inlined::SmallEnough { size, limit: limit @ SizeLimit::Frequent(_) } => {
            hot("The call is frequent, and the callee is small enough for a frequent call.").comparing_size(size, limit)
        }
        Inlined::SmallEnough { size, limit: limit @ SizeLimit::Infrequent(_) } => {
            hot("The callee is small enough to inline although the call is not frequent.").comparing_size(size, limit)
        }
        Inlined::SmallEnough { size, limit: limit @ SizeLimit::ForEscapeAnalysis(_) } => {
            hot("The callee makes or unboxes an object, which need not escape if it is inlined, so it has the larger limit.")
                .comparing_size(size, limit)
        }
        Inlined::ManyThrows { throws, limit } => {
            let why = "The callee often throws, and inlined, a throw is only a jump.";
            worded("many-throws", "many throws", why).comparing("early throws", throws, "InlineThrowCount", limit)
        }
        Inlined::OnlyBecauseFrequent { size, limit, frequency } => {
            hot("The callee is small enough only because the call is frequent.")
                .comparing_size(size, limit)
                .weighing(frequency, "InlineFrequencyRatio")
        }
        Inlined::Trivial { size, limit } => {
            let why = "The callee is no larger than the call that it replaces.";
            worded("trivial", "trivial", why).comparing("estimated size", size, "trivial size", limit)
        }
        Inlined::WithinLimit(estimate) => {
            let why = "The estimated size is within the limit.";
            worded("within-limit", "cost within limit", why).comparing_estimate(estimate)
        }
        Inlined::JavaPolicy(ref advice) => advised(advice),
    }
}

fn not_inlined(reason: &NotInlined) -> InlineEvent {
    let unknown_handle = |message| {
        worded("handle-not-constant", message, "The method handle is not a constant here, so its target is not known.")
    };
    match *reason {
        NotInlined::Virtual(cause) => virtual_call(cause),
        NotInlined::HandleNotConstant => unknown_handle("receiver not constant"),
        NotInlined::MemberNameNotConstant => unknown_handle("member_name not constant"),
        NotInlined::Native => {
            worded("native-method", "native method", "The callee is native, and has no bytecode to inline.")
        }
        NotInlined::Abstract => {
            worded("abstract-method", "abstract method", "The callee is abstract, and has no bytecode to inline.")
        }
        NotInlined::NoInlinePragma => {
            worded("no-inline-pragma", "don't inline by @NoInline", "The callee is marked @NoInline.")
        }
        NotInlined::NoOptCompilePragma => {
            let why = "The callee is marked @NoOptCompile, and inlining would compile it.";
            worded("no-opt-compile-pragma", "don't inline by @NoOptCompile", why)
        }
        NotInlined::CompileCommand => {
            let why = "A -XX:CompileCommand forbids inlining the callee.";
            worded("compile-command", "disallowed by CompileCommand", why)
        }
        NotInlined::DontInlineAnnotation => {
            worded("dont-inline-annotation", "don't inline by annotation", "The library marks the callee @DontInline.")
        }
        NotInlined::VmRoutine => {
            worded("vm-routine", "replaced by a VM routine", "The VM has a faster routine of its own for the callee.")
        }
        NotInlined::NotLinked => {
            let why = "The callee's class has been loaded, but not yet verified.";
            worded("not-linked", "method holder not linked", why)
        }
        NotInlined::NotCompilable { ref cause } => {
            worded("not-compilable", "not compilable", &format!("The callee cannot be compiled, because {cause}."))
        }
        NotInlined::InliningOff => worded("inlining-off", "inlining disabled", "-XX:-Inline has turned inlining off."),
        NotInlined::DepthLimit { depth, limit } => {
            let why = "No policy or pragma can make the compiler inline deeper than this.";
            worded("depth-limit", "MaxForceInlineLevel", why).comparing("depth", depth, "the compiler's limit", limit)
        }
        NotInlined::NodeLimit { nodes, limit } => {
            let why = "No policy or pragma can make a compilation larger than this.";
            let event = worded("node-limit", "NodeCountInliningCutoff", why);
            event.comparing("nodes", nodes, "the compiler's limit", limit)
        }
        NotInlined::TooLarge { size, limit, frequency } => {
            let event = worded("too-big", "too big", "The callee is too big for an infrequent call.");
            event.comparing_size(size, limit).weighing_frequency(frequency, "InlineFrequencyRatio")
        }
        NotInlined::TooLargeThoughFavoured { size, limit } => {
            let why = match limit {
                SizeLimit::Frequent(_) => "The call is frequent, but the callee is too big even for a frequent call.",
                _ => {
                    "The callee makes an object, and so has the limit of a frequent call, but is too big even for that."
                }
            };
            worded("hot-method-too-big", "hot method too big", why).comparing_size(size, limit)
        }
        NotInlined::CompiledLarge { size, limit } => {
            let why = "The callee has compiled code of its own, which is too large to copy here.";
            let event = worded("already-compiled-big", "already compiled into a big method", why);
            event.comparing("compiled size", size, "InlineSmallCode", limit)
        }
        NotInlined::CompiledMedium { size, limit, frequency } => {
            let why = "The callee has compiled code of its own, which is too large to copy for an infrequent call.";
            worded("already-compiled-medium", "already compiled into a medium method", why)
                .comparing("compiled size", size, "InlineSmallCode / 4", limit)
                .weighing_frequency(frequency, "InlineFrequencyRatio")
        }
        NotInlined::ExceptionMethod => {
            let why = "The methods of an exception are inlined only into the compiled method itself, or into another of them.";
            worded("exception-method", "exception method", why)
        }
        NotInlined::NotAnAccessor => {
            worded("inlining-off", "not an accessor", "-XX:-Inline has turned inlining off, except for accessors.")
        }
        NotInlined::NotReached { size, limit } => {
            let event = worded("not-reached", "call site not reached", "The profile never saw this call.");
            event.comparing("bytecode size", size, "MaxTrivialSize", limit)
        }
        NotInlined::Rare(None) => {
            let why =
                "The caller has run too seldom for its profile to be trusted, so each of its calls counts as rare.";
            worded("low-frequency", "low call site frequency", why)
        }
        NotInlined::NeverExecuted { size, limit } => {
            let event = worded("never-executed", "never executed", "The callee has never run.");
            event.comparing("bytecode size", size, "MaxTrivialSize", limit)
        }
        NotInlined::Rare(Some(frequency)) => {
            worded("low-frequency", "low call site frequency", "The call is too rare to be worth the space.")
                .comparing("calls per invocation", frequency.ratio(), "MinInlineFrequencyRatio", frequency.least)
                .weighing(frequency, "MinInlineFrequencyRatio")
        }
        NotInlined::TooDeep { level, limit } => {
            let event = worded("too-deep", "inlining too deep", "Too many inlined calls lead here.");
            event.comparing("inlined callers", level, "MaxInlineLevel", limit)
        }
        NotInlined::TooRecursive { recursion, limit } => {
            let why = "The callee is recursive, and has been inlined into itself as often as is allowed.";
            let event = worded("recursive-too-deep", "recursive inlining is too deep", why);
            event.comparing("recursion", recursion, "MaxRecursiveInlineLevel", limit)
        }
        NotInlined::CompilationFull { total, limit } => {
            let event =
                worded("method-limit", "size > DesiredMethodLimit", "The caller has had its fill of inlined bytecode.");
            event.comparing("inlined bytecode", total, "DesiredMethodLimit", limit)
        }
        NotInlined::ThrowableConstructor => {
            let why = "Constructors of exceptions are never inlined.";
            worded("throwable-constructor", "constructor of a Throwable", why)
        }
        NotInlined::MassiveRoot { size, limit } => {
            let why = "The method being compiled is so large that only trivial calls are inlined.";
            let event = worded("massive-root", "root method is massive", why);
            event.comparing("estimated size of the root", size, "massive size", limit)
        }
        NotInlined::Recursive => {
            worded("recursive", "recursive call", "The callee is already in the chain of callers.")
        }
        NotInlined::MinorTarget { fraction, share } => {
            let why = "Too few of the calls here reach this target to pay for its guard.";
            worded("minor-target", "target has too small a share", why)
                .comparing("share of the calls", fraction, "least share", share.least)
                .weighing(share, "least share")
        }
        NotInlined::OverLimit(estimate) => {
            let why = "The estimated size is over this call's limit.";
            worded("too-big", "cost over limit", why).comparing_estimate(estimate)
        }
        NotInlined::JavaPolicy(ref advice) => advised(advice),
        NotInlined::PolicyFailed => {
            worded(POLICY_FAILED, "policy failed", "The policy has failed, so nothing is inlined on its word.")
        }
    }
}

fn virtual_call(cause: UnknownTarget) -> InlineEvent {
    let because = |why: &str| worded(VIRTUAL_CALL, "virtual call", why);
    match cause {
        UnknownTarget::OtherReceivers => because("Receivers of any other class are dispatched at run time."),
        UnknownTarget::NoProfile => {
            because("The call may reach several methods, and there is no profile to say which.")
        }
        UnknownTarget::YoungProfile => because(
            "The call may reach several methods, and the caller has run too seldom for its profile to be trusted.",
        ),
        UnknownTarget::ImpossibleProfile => {
            because("The profile's classes came from other callers, and cannot be the receiver here.")
        }
        UnknownTarget::BimorphicOff(share) => {
            let why = "Bimorphic inlining is off, and the commoner class has too small a share.";
            because(why).weighing(share, "TypeProfileMajorReceiverPercent")
        }
        UnknownTarget::Megamorphic { others, share } => {
            let why = format!(
                "The call is megamorphic. Its profile names only the first two classes that came, and has {} calls \
                 on later ones. The commoner of the two has too small a share.",
                with_commas(others)
            );
            because(&why).weighing(share, "TypeProfileMajorReceiverPercent")
        }
    }
}

/// The code is fixed, so that no policy can pass for a pragma or for one of the VM's own rules.
fn advised(Advice { reason, printed }: &Advice) -> InlineEvent {
    let printed = printed.as_ref().map(|text| format!("\nIt printed: {text}")).unwrap_or_default();
    worded("java-policy", reason, &format!("The policy says: {reason}{printed}"))
}

/// `5000` as `5,000`.
fn with_commas(number: u32) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", with_commas(number / 1000), number % 1000) }
}
