import siphon.InlinePolicy;

public class Never implements InlinePolicy {
    public Decision decide(Site site) {
        return Decision.keep("never on a Sunday");
    }
}
