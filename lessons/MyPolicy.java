import siphon.InlinePolicy;

/** Asked about each call that could be inlined. Its reasons appear in the inlining tree. */
public class MyPolicy implements InlinePolicy {
    // A site has: caller, callee, bci, depth, recursion, calleeBytes, inlinedBytes, count,
    // callerCount, frequency, share, guarded and constantArguments.
    @Override
    public Decision decide(Site site) {
        if (site.recursion() > 0) return Decision.keep("it is recursive");
        if (site.calleeBytes() <= 20) return Decision.inline("it is tiny");
        return Decision.keep("it is over 20 bytes");
    }
}
