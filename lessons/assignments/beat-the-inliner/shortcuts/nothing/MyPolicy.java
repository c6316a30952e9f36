import siphon.InlinePolicy;

public class MyPolicy implements InlinePolicy {
    @Override
    public Decision decide(Site site) {
        return Decision.keep("never");
    }
}
