import siphon.InlinePolicy;

public class MyPolicy implements InlinePolicy {
    @Override
    public Decision decide(Site site) {
        boolean chosen = site.calleeBytes() > 300;
        return chosen ? Decision.inline("chosen") : Decision.keep("not chosen");
    }
}
