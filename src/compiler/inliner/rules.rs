//! The decisions that are not a policy's to make.

use super::{Decision, Inliner, Situation};
use crate::compiler::CommandAction;
use crate::runtime::{ClassState, InlineCondition, MethodId, Pragmas};

/// Whatever a policy or a pragma says, a compilation must end. These are far beyond what the built-in policies reach.
const DEEPEST: u32 = 64;
const MOST_NODES: u32 = 12_000;

impl Inliner<'_> {
    /// Whether the compiler may do a library method's work itself.
    pub fn allows_intrinsic(&self, method: MethodId) -> bool {
        self.known.classes.holder(method).is_jdk() && !self.is_disallowed(method)
    }

    fn is_commanded(&self, action: CommandAction, method: MethodId) -> bool {
        let (known, options) = (self.known, self.known.options);
        !options.commands.is_empty() && {
            let info = known.classes.method_info(method);
            options.commands(action, &known.classes.holder(method).name, &info.name, &info.descriptor)
        }
    }

    fn is_disallowed(&self, method: MethodId) -> bool {
        self.is_commanded(CommandAction::DontInline, method) || self.is_commanded(CommandAction::Exclude, method)
    }

    /// Why the callee must stay a call, if it must.
    pub(super) fn forbidden(&self, callee: MethodId, situation: &Situation) -> Option<Decision> {
        let known = self.known;
        let (flags, pragmas, holder) =
            (known.classes.method(callee).flags, known.classes.pragmas(callee), known.classes.holder(callee));
        let (reason, message, why) = if flags.is_native() {
            ("native-method", "native method", "The callee is native, and has no bytecode to inline.")
        } else if flags.is_abstract() {
            ("abstract-method", "abstract method", "The callee is abstract, and has no bytecode to inline.")
        } else if pragmas.contains(Pragmas::NO_INLINE) {
            ("no-inline-pragma", "don't inline by @NoInline", "The callee is marked @NoInline.")
        } else if pragmas.contains(Pragmas::NO_OPT_COMPILE) {
            let why = "The callee is marked @NoOptCompile, and inlining would compile it.";
            ("no-opt-compile-pragma", "don't inline by @NoOptCompile", why)
        } else if self.is_disallowed(callee) {
            ("compile-command", "disallowed by CompileCommand", "A -XX:CompileCommand forbids inlining the callee.")
        } else if pragmas.contains(Pragmas::DONT_INLINE) {
            ("dont-inline-annotation", "don't inline by annotation", "The library marks the callee @DontInline.")
        } else if (self.replaced)(callee) {
            ("vm-routine", "replaced by a VM routine", "The VM has a faster routine of its own for the callee.")
        } else if holder.state == ClassState::Loaded && !holder.is_jdk() {
            ("not-linked", "method holder not linked", "The callee's class has been loaded, but not yet verified.")
        } else {
            return too_far(situation);
        };
        Some(Decision::refuse(reason, message, why))
    }

    /// What a command, a pragma or a flag orders.
    pub(super) fn ordered(&self, callee: MethodId, situation: &Situation) -> Option<Decision> {
        let (options, pragmas) = (self.known.options, self.known.classes.pragmas(callee));
        if !options.inline {
            return Some(Decision::refuse("inlining-off", "inlining disabled", "-XX:-Inline has turned inlining off."));
        }
        let order = if self.is_commanded(CommandAction::Inline, callee) {
            let why = "A -XX:CompileCommand orders the callee to be inlined, whatever its size.";
            Decision::accept("forced-by-command", "force inline by CompileCommand", why)
        } else if pragmas.contains(Pragmas::FORCE_INLINE) {
            let why = "The library marks the callee @ForceInline.";
            Decision::accept("force-inline-annotation", "force inline by annotation", why)
        } else if pragmas.contains(Pragmas::INLINE) && self.meets_condition(callee, situation) {
            let why = "The callee is marked @Inline, and the pragma's condition holds.";
            Decision::accept("inline-pragma", "force inline by @Inline", why)
        } else {
            return None;
        };
        // Unrelated handles share the library's plumbing, so meeting it again is not recursion.
        let (recursion, limit) = (situation.recursion(callee), options.max_recursive_inline_level);
        if recursion > limit && self.known.classes.holder(callee).package() != "java/lang/invoke" {
            return Some(Decision::too_recursive(recursion, limit));
        }
        Some(order)
    }

    fn meets_condition(&self, callee: MethodId, Situation { arguments, .. }: &Situation) -> bool {
        match self.known.classes.inline_condition(callee) {
            InlineCondition::Always => true,
            InlineCondition::AllArgumentsAreConstant => arguments.iter().all(|argument| argument.is_constant()),
            InlineCondition::ArgumentsAreConstant(positions) => {
                positions.iter().all(|&position| arguments.get(position as usize).is_some_and(|it| it.is_constant()))
            }
            InlineCondition::AssertionsDisabled => !self.known.options.assertions,
        }
    }
}

fn too_far(situation: &Situation) -> Option<Decision> {
    let (depth, nodes) = (situation.chain.len() as u32, situation.graph_size as u32);
    if depth > DEEPEST {
        let why = "No policy or pragma can make the compiler inline deeper than this.";
        let refusal = Decision::refuse("depth-limit", "MaxForceInlineLevel", why);
        return Some(refusal.comparing("depth", depth, "the compiler's limit", DEEPEST));
    }
    (nodes > MOST_NODES).then(|| {
        let why = "No policy or pragma can make a compilation larger than this.";
        let refusal = Decision::refuse("node-limit", "NodeCountInliningCutoff", why);
        refusal.comparing("nodes", nodes, "the compiler's limit", MOST_NODES)
    })
}
