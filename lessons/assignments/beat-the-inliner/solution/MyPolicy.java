import siphon.InlinePolicy;

public class MyPolicy implements InlinePolicy {
    @Override
    public Decision decide(Site site) {
        if (site.calleeBytes() <= 35) {
            return Decision.inline("no bigger than the call");
        }
        if (site.frequency() >= 8 && site.constantArguments() > 0) {
            return Decision.inline("in a loop, and constants will fold most of it away");
        }
        return Decision.keep("the call is a small part of the work");
    }
}
