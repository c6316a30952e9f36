//! From settings back to `java`'s flags, for a program that asks what it was started with.

use super::Settings;
use super::flag::Flag;
use super::sizes::spell_size;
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
        let whole = self.kept_in_order().into_iter().filter(|&flag| !flags.iter().any(|it| it == flag));
        flags.extend(Vec::from_iter(whole.map(str::to_owned)));
        flags.extend(self.properties.iter().map(|(name, value)| format!("-D{name}={value}")));
        flags.extend(self.compile_commands.iter().map(|command| format!("-XX:CompileCommand={command}")));
        flags
    }

    /// The value with which a flag would leave these settings as they are.
    fn value_of(&self, flag: &Flag) -> Option<String> {
        let tuned = self.tuning.get(flag.name).map(f64::to_string);
        let values = ["".into(), "+".into(), "-".into(), spell_size(self.max_heap), spell_size(self.max_stack)];
        tuned.into_iter().chain(values).find(|value| {
            let (spelt, mut copy) = (flag.spelt_with(value), self.clone());
            flag.value_in(&spelt).is_some() && copy.apply_flag(&spelt).is_ok() && copy == *self
        })
    }
}
