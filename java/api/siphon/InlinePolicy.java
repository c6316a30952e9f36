package siphon;

/**
 * An inlining policy: the facts of a call site in, a decision with a reason out. Give the file to {@code siphon run
 * --policy}. It runs on a VM of its own, and is asked only about calls that can be inlined and that no pragma or
 * command has settled. So it changes what a program costs, and never what it prints.
 *
 * <p>One instance answers for a whole run, and may keep state. What it prints is added to the decision's explanation.
 */
public interface InlinePolicy {
    Decision decide(Site site);

    /**
     * One target of one call.
     *
     * @param caller the method that makes the call, spelt {@code pkg.Class::name}
     * @param callee the method that is called
     * @param bci where the call is in the caller
     * @param depth 1 for a call in the method being compiled, 2 for a call in a method inlined there, and so on
     * @param recursion how many times the callee is already among the callers
     * @param calleeBytes the size of the callee's bytecode
     * @param inlinedBytes the bytecode inlined so far in this compilation
     * @param count how often the interpreter made this call to this target
     * @param callerCount how often the interpreter ran the caller
     * @param share the part of the site's calls that went to this target, from 0 to 1
     * @param guarded whether the inlined code would have to test the receiver's class first
     * @param constantArguments how many of the arguments are constants
     */
    record Site(
            String caller,
            String callee,
            int bci,
            int depth,
            int recursion,
            int calleeBytes,
            int inlinedBytes,
            int count,
            int callerCount,
            double share,
            boolean guarded,
            int constantArguments) {

        /** How often the call is made each time that the caller runs: above 1 in a loop, near 0 on a rare path. */
        public double frequency() {
            return (double) count / Math.max(callerCount, 1);
        }
    }

    /** A verdict, and the reason that the inlining tree shows for it. */
    record Decision(boolean inline, String reason) {
        public Decision {
            java.util.Objects.requireNonNull(reason, "a decision needs a reason");
        }

        public static Decision inline(String reason) {
            return new Decision(true, reason);
        }

        public static Decision keep(String reason) {
            return new Decision(false, reason);
        }
    }
}
