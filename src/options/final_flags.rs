//! `-XX:+PrintFlagsFinal`: the value of each `-XX` flag that Siphon has, in HotSpot's columns.

use super::flag::{Effect, Field, Flag};
use super::table::all_flags;
use super::{Options, Settings};

impl Options {
    /// The whole table, or nothing if it is not wanted.
    pub fn final_flags(&self, settings: &Settings) -> Vec<String> {
        if !self.print_flags {
            return Vec::new();
        }
        let mut flags: Vec<_> = all_flags().filter(|flag| !flag.name.starts_with('-')).collect();
        flags.sort_by_key(|flag| flag.name);
        let defaults = Settings::default();
        let lines = flags.into_iter().filter_map(|flag| {
            let (kind, value) = value_of(flag, settings, self.clone())?;
            let is_default = value_of(flag, &defaults, Options::untuned(&defaults))?.1 == value;
            let origin =
                if is_default && !settings.tuning.contains_key(flag.name) { "default" } else { "command line" };
            Some(format!("{kind:>9} {:<40} = {value:<30} {:>20} {{{origin}}}", flag.name, "{product}"))
        });
        ["[Global flags]".into()].into_iter().chain(lines).collect()
    }
}

/// HotSpot's name for the flag's type, and its value.
fn value_of(flag: &Flag, settings: &Settings, mut options: Options) -> Option<(&'static str, String)> {
    Some(match flag.effect {
        Effect::Toggles(toggle) => {
            let mut turned_on = settings.clone();
            toggle(&mut turned_on, true);
            ("bool", (turned_on == *settings).to_string())
        }
        Effect::Holds(sign @ ("+" | "-")) => ("bool", (sign == "+").to_string()),
        Effect::Holds(value) => ("intx", value.into()),
        Effect::Sizes(area) => ("size_t", (area.get)(settings).unwrap_or(0).to_string()),
        Effect::Tunes(Field::Switch(field)) => ("bool", field(&mut options).to_string()),
        Effect::Tunes(Field::Count(field) | Field::Limit(field)) => ("intx", field(&mut options).to_string()),
        Effect::Tunes(Field::Ratio(field)) => ("double", format!("{:.6}", field(&mut options))),
        Effect::Tunes(Field::Size(field)) => ("size_t", field(&mut options).unwrap_or(0).to_string()),
        Effect::Parses(..) if flag.name == "ThreadStackSize" => ("intx", (settings.max_stack >> 10).to_string()),
        Effect::Sets(_) | Effect::Parses(..) | Effect::Kept(..) => return None,
    })
}
