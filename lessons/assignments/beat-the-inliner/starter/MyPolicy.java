import siphon.InlinePolicy;

public class MyPolicy implements InlinePolicy {
    /**
     * A site has caller(), callee(), calleeBytes(), constantArguments(), count(), frequency(), depth(), recursion(),
     * inlinedBytes(), share() and guarded(). Your reason appears in the inlining tree.
     */
    @Override
    public Decision decide(Site site) {
        if (site.calleeBytes() <= 35) {
            return Decision.inline("small");
        }
        return Decision.keep("too big");
    }
}
