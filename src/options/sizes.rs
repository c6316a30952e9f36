//! The sizes of the heap, the young generation and the stacks. One that HotSpot would take and Siphon cannot becomes
//! the nearest that it can.

use super::{Settings, SettingsError};
use std::ops::RangeInclusive;

/// The key of the young generation's size in [`Settings::tuning`].
const NEW_SIZE: &str = "NewSize";

/// A part of the VM's memory whose size can be chosen.
pub struct Area {
    flag: &'static str,
    noun: &'static str,
    pub example: &'static str,
    sizes: RangeInclusive<u64>,
    /// HotSpot refuses anything smaller too.
    least_asked: u64,
    pub get: fn(&Settings) -> Option<u64>,
    set: fn(&mut Settings, u64),
}

pub const HEAP: Area = Area {
    flag: "-Xmx",
    noun: "heap",
    example: "64m",
    sizes: 4 << 20..=1 << 30,
    least_asked: 2 << 20,
    get: |it| Some(it.max_heap),
    set: |it, bytes| it.max_heap = bytes,
};

pub const STACK: Area = Area {
    flag: "-Xss",
    noun: "stack",
    example: "1m",
    sizes: 64 << 10..=64 << 20,
    least_asked: 64 << 10,
    get: |it| Some(it.max_stack),
    set: |it, bytes| it.max_stack = if bytes == 0 { Settings::default().max_stack } else { bytes },
};

pub const YOUNG: Area = Area {
    flag: "-Xmn",
    noun: "young generation",
    example: "16m",
    sizes: 16 << 10..=64 << 20,
    least_asked: 1,
    get: |it| it.tuning.get(NEW_SIZE).map(|&size| size as u64),
    set: |it, bytes| _ = it.tuning.insert(NEW_SIZE.into(), bytes as f64),
};

const AREAS: [Area; 3] = [HEAP, STACK, YOUNG];

impl Area {
    fn nearest(&self, asked: u64) -> u64 {
        if asked < self.least_asked { asked } else { asked.clamp(*self.sizes.start(), *self.sizes.end()) }
    }

    pub fn resize(&self, settings: &mut Settings, asked: u64) {
        (self.set)(settings, self.nearest(asked));
        settings.tuning.retain(|kept, _| !kept.starts_with(self.flag));
        if self.nearest(asked) != asked {
            settings.keep(&format!("{}{}", self.flag, spell_size(asked)));
        }
    }
}

/// What is said of a size that [`Area::resize`] had to change.
pub fn notice(flag: &str) -> Option<String> {
    let (area, size) = AREAS.iter().find_map(|area| Some((area, flag.strip_prefix(area.flag)?)))?;
    let asked = parse_whole(size)?;
    let (fault, bound) = if area.nearest(asked) < asked { ("large", "most") } else { ("small", "least") };
    let (noun, given) = (area.noun, spell_size(area.nearest(asked)));
    Some(format!("{flag} is too {fault}: the {noun} gets {given}, the {bound} that Siphon can give it"))
}

pub fn check(settings: &Settings) -> Result<(), SettingsError> {
    for Area { flag, noun, sizes, get, .. } in AREAS {
        if get(settings).is_some_and(|size| !sizes.contains(&size)) {
            let [least, most] = [*sizes.start(), *sizes.end()].map(spell_size);
            return Err(SettingsError(format!("the {noun} ({flag}) must be between {least} and {most}")));
        }
    }
    Ok(())
}

const UNITS: [&str; 5] = ["", "k", "m", "g", "t"];

/// A whole number as HotSpot reads one: decimal or hexadecimal, and perhaps with a unit.
pub fn parse_whole(text: &str) -> Option<u64> {
    let (text, radix) = text.strip_prefix("0x").or(text.strip_prefix("0X")).map_or((text, 10), |hex| (hex, 16));
    let digits = text.trim_end_matches(|c: char| !c.is_digit(radix));
    let unit = UNITS.iter().position(|unit| unit.eq_ignore_ascii_case(&text[digits.len()..]))?;
    u64::from_str_radix(digits, radix).ok()?.checked_mul(1 << (10 * unit))
}

pub fn parse_size(flag: &str, size: &str) -> Result<u64, SettingsError> {
    let wrong = || SettingsError(format!("{flag} is not a size: write a number and k, m or g, as in -Xmx64m"));
    parse_whole(size).ok_or_else(wrong)
}

pub fn spell_size(bytes: u64) -> String {
    let unit = if bytes == 0 { 0 } else { (bytes.trailing_zeros() as usize / 10).min(UNITS.len() - 1) };
    format!("{}{}", bytes >> (10 * unit), UNITS[unit])
}

#[cfg(test)]
mod tests {
    use crate::options::validation::tests::options_of;
    use crate::options::{Options, Settings};

    #[test]
    fn a_size_just_past_its_limit_becomes_the_limit_and_says_so() {
        for (last, past) in
            [("-Xss64m", "-Xss65m"), ("-Xmn64m", "-Xmn65m"), ("-Xmn16k", "-Xmn15k"), ("-Xmx1g", "-Xmx1025m")]
        {
            let (exact, changed) = (options_of(&[last]).unwrap(), options_of(&[past]).unwrap());
            assert!(matches!(&changed.notices[..], [only] if only.starts_with(past) && only.contains(&last[4..])));
            assert_eq!(Options { notices: Vec::new(), ..changed }, exact);
            assert_eq!(options_of(&[past, last]).unwrap(), exact);
        }
    }

    #[test]
    fn what_hotspot_refuses_is_refused_and_so_is_a_setting_past_its_limit() {
        assert!(["-Xmx1m", "-Xss63k", "-Xmn0"].iter().all(|flag| options_of(&[flag]).is_err()));
        assert!(Settings { max_heap: 2 << 30, ..Settings::default() }.check().is_err());
    }

    #[test]
    fn any_whole_number_may_have_a_unit() {
        let options = options_of(&["-XX:CompileThreshold=1k", "-XX:MaxInlineSize=0x1F", "-XX:ThreadStackSize=2k"]);
        let options = options.unwrap();
        assert_eq!((options.compile_threshold, options.max_inline_size, options.max_stack), (1024, 31, 2 << 20));
    }
}
