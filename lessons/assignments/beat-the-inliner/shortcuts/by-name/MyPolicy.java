import siphon.InlinePolicy;

public class MyPolicy implements InlinePolicy {
    @Override
    public Decision decide(Site site) {
        boolean chosen = site.calleeBytes() <= 35 || site.callee().endsWith("::apply");
        return chosen ? Decision.inline("chosen") : Decision.keep("not chosen");
    }
}
