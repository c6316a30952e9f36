public class Thrifty implements siphon.InlinePolicy {
    public Decision decide(Site site) { return new Decision(site.calleeBytes() <= 40, "by size"); }
}
