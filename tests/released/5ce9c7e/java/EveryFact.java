import siphon.InlinePolicy;

/** A policy that takes a site apart, puts it together again, and gives its facts as the reason. */
public class EveryFact implements InlinePolicy {
    @Override
    public Decision decide(Site site) {
        Site copy = new Site(site.caller(), site.callee(), site.bci(), site.depth(), site.recursion(),
                site.calleeBytes(), site.inlinedBytes(), site.count(), site.callerCount(), site.share(), site.guarded(),
                site.constantArguments());
        if (!(copy instanceof Site(String caller, String callee, int bci, int depth, int recursion, int calleeBytes,
                int inlinedBytes, int count, int callerCount, double share, boolean guarded, int constants))) {
            return Decision.keep("no site");
        }
        Decision decision = Decision.inline(caller + " " + bci + " " + depth + " " + recursion + " " + calleeBytes + " "
                + inlinedBytes + " " + (count > 0 && callerCount > 0) + " " + share + " " + guarded + " " + constants
                + " " + Math.round(site.frequency()));
        return callee.endsWith("::cents") ? new Decision(decision.inline(), decision.reason()) : Decision.keep("not cents");
    }
}
