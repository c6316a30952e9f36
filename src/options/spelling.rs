//! From settings back to `java`'s flags, for a program that asks what it was started with.

use super::Settings;
use super::flag::Flag;
use super::table::all_flags;

impl Settings {
    /// The flags that make these settings of the default ones, in the order of the table.
    pub(crate) fn as_flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        // Each flag is applied as it is listed, so that a second spelling of it finds nothing left to change.
        let mut listed = Settings::default();
        let plain = Settings { properties: Default::default(), compile_commands: Vec::new(), ..self.clone() };
        for flag in all_flags() {
            let mut changed = listed.clone();
            if let Some(spelt) = plain.value_of(flag).map(|value| flag.spelt_with(&value))
                && changed.apply_flag(&spelt).is_ok()
                && changed != listed
            {
                listed = changed;
                flags.push(spelt);
            }
        }
        // These are kept whole, each with its place among them.
        let is_whole = |name: &String| name.starts_with('-') && !flags.contains(name);
        let mut whole: Vec<_> = self.tuning.iter().filter(|(name, _)| is_whole(name)).collect();
        whole.sort_by(|one, other| one.1.total_cmp(other.1));
        flags.extend(whole.into_iter().map(|(name, _)| name.clone()));
        flags.extend(self.properties.iter().map(|(name, value)| format!("-D{name}={value}")));
        flags.extend(self.compile_commands.iter().map(|command| format!("-XX:CompileCommand={command}")));
        flags
    }

    /// The value with which a flag would leave these settings as they are.
    fn value_of(&self, flag: &Flag) -> Option<String> {
        let tuned = self.tuning.get(flag.name).map(f64::to_string);
        let values = ["".into(), "+".into(), "-".into(), size(self.max_heap), size(self.max_stack)];
        tuned.into_iter().chain(values).find(|value| {
            let (spelt, mut copy) = (flag.spelt_with(value), self.clone());
            flag.value_in(&spelt).is_some() && copy.apply_flag(&spelt).is_ok() && copy == *self
        })
    }
}

fn size(bytes: u64) -> String {
    let unit = [(30, "g"), (20, "m"), (10, "k")].into_iter().find(|(shift, _)| bytes.is_multiple_of(1 << shift));
    unit.map_or_else(|| bytes.to_string(), |(shift, unit)| format!("{}{unit}", bytes >> shift))
}
