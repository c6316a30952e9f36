public class Failing implements siphon.InlinePolicy {
    public Decision decide(Site site) { throw new IllegalStateException("undecided"); }
}
