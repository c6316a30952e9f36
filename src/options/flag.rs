//! What a row of the table of flags holds, and how a row is spelt.

use super::sizes::Area;
use super::{Options, Settings, SettingsError};

/// Declares [`Options`] and the flags together, so that a tuning flag and its field are one row.
///
/// A row is a sentence and a name. Then `, field: Type = default` makes it a tuning flag with a field of its own, where
/// the type is one of the variants of [`Field`]. Any other flag has `=> effect` instead.
macro_rules! flags {
    (
        from $settings:ident { $(#[doc = $derived_doc:literal] $derived:ident: $type:ty = $value:expr;)* }
        $($prominence:ident $title:literal {
            $(#[doc = $about:literal] $name:literal $(, $field:ident: $kind:ident = $default:expr)? $(=> $effect:expr)?;)*
        })*
    ) => {
        /// The settings of a run as the engine and the compiler read them.
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct Options {
            $(#[doc = $derived_doc] pub $derived: $type,)*
            $($($(#[doc = $about] pub $field: super::flag::$kind,)?)*)*
        }

        impl Options {
            /// The options before any tuning flag or `CompileCommand` is applied.
            pub(super) fn untuned($settings: &Settings) -> Self {
                Self { $($derived: $value,)* $($($($field: $default,)?)*)* }
            }
        }

        pub(super) const GROUPS: &[Group] = &[$(Group {
            title: $title,
            prominence: Prominence::$prominence,
            flags: &[$(Flag {
                name: $name,
                about: $about.trim_ascii(),
                effect: $(Effect::Tunes(Field::$kind(|options| &mut options.$field)))? $($effect)?,
            }),*],
        }),*];
    };
}

pub(super) use flags;

/// Flags that are listed under one heading.
pub struct Group {
    pub title: &'static str,
    pub prominence: Prominence,
    pub flags: &'static [Flag],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prominence {
    /// Listed by `-h` as well as by `--help`.
    Common,
    Advanced,
    /// Accepted so that commands written for HotSpot work, and never suggested.
    Tolerated,
}

pub struct Flag {
    /// What comes before any value, such as `-Xmx`. A `-XX` flag has only its bare name, such as `MaxInlineSize`.
    pub name: &'static str,
    pub about: &'static str,
    pub effect: Effect,
}

/// What a flag does to the settings. Where there is a text, it is an example of the flag's value.
pub enum Effect {
    /// It takes no value.
    Sets(fn(&mut Settings)),
    /// It is written `-XX:+Name` or `-XX:-Name`.
    Toggles(fn(&mut Settings, bool)),
    /// It takes a number of bytes, such as `64m`.
    Sizes(&'static Area),
    /// The function is given the whole flag, for its messages, and then the value.
    Parses(&'static str, fn(&mut Settings, &str, &str) -> Result<(), SettingsError>),
    /// Its value is kept in [`Settings::tuning`], and ends in this field.
    Tunes(Field),
    /// No setting can hold it, so it is kept as it was written, and applied to the options. The function is as above.
    Kept(&'static str, fn(&mut Options, &str, &str) -> Result<(), SettingsError>),
    /// Siphon always behaves as HotSpot does with this value, so there is nothing to do. Another value is not this row.
    Holds(&'static str),
}

pub type Switch = bool;
/// A threshold for a counter. A fraction is rounded down, and a value too large to count to becomes the largest.
pub type Count = u32;
/// A whole number. Any other is refused.
pub type Limit = u32;
pub type Ratio = f64;
/// A number of bytes, or `None` to let the VM choose.
pub type Size = Option<u32>;

/// The field of [`Options`] that a tuning flag sets.
#[derive(Clone, Copy)]
pub enum Field {
    Switch(fn(&mut Options) -> &mut Switch),
    Count(fn(&mut Options) -> &mut Count),
    Limit(fn(&mut Options) -> &mut Limit),
    Ratio(fn(&mut Options) -> &mut Ratio),
    Size(fn(&mut Options) -> &mut Size),
}

/// How a flag and its value are put together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// `-Xint`
    Bare,
    /// `-Xmx64m`
    Joined,
    /// `-XX:+PrintInlining`
    Signed,
    /// `-XX:MaxInlineSize=20`
    Assigned,
}

impl Flag {
    pub fn syntax(&self) -> Syntax {
        match self.effect {
            Effect::Sets(_) | Effect::Kept("", _) | Effect::Holds("") => Syntax::Bare,
            Effect::Toggles(_) | Effect::Tunes(Field::Switch(_)) | Effect::Holds("+" | "-") => Syntax::Signed,
            _ if self.name.starts_with('-') => Syntax::Joined,
            _ => Syntax::Assigned,
        }
    }

    /// The value that an argument gives this flag, or `None` if it is another flag. A switch's value is its sign.
    pub fn value_in<'a>(&self, argument: &'a str) -> Option<&'a str> {
        let value = match self.syntax() {
            Syntax::Bare => (argument == self.name).then_some(""),
            Syntax::Joined => argument.strip_prefix(self.name),
            Syntax::Signed => {
                argument.strip_prefix("-XX:")?.strip_suffix(self.name).filter(|&sign| matches!(sign, "+" | "-"))
            }
            Syntax::Assigned => argument.strip_prefix("-XX:")?.strip_prefix(self.name)?.strip_prefix('='),
        };
        value.filter(|&value| !matches!(self.effect, Effect::Holds(held) if held != value))
    }

    /// The argument that gives this flag the value: the inverse of [`Self::value_in`].
    pub fn spelt_with(&self, value: &str) -> String {
        let name = self.name;
        match self.syntax() {
            Syntax::Bare => name.into(),
            Syntax::Joined => format!("{name}{value}"),
            Syntax::Signed => format!("-XX:{value}{name}"),
            Syntax::Assigned => format!("-XX:{name}={value}"),
        }
    }

    /// The flag as it is typically written. A switch has the sign that changes something.
    pub fn example(&self) -> String {
        self.spelt_with(match self.effect {
            Effect::Sets(_) => "",
            Effect::Sizes(area) => area.example,
            Effect::Parses(example, _) | Effect::Kept(example, _) | Effect::Holds(example) => example,
            Effect::Tunes(Field::Switch(field)) if *field(&mut Options::default()) => "-",
            Effect::Toggles(_) | Effect::Tunes(Field::Switch(_)) => "+",
            Effect::Tunes(Field::Count(_) | Field::Limit(_)) => "N",
            Effect::Tunes(Field::Ratio(_)) => "RATIO",
            Effect::Tunes(Field::Size(_)) => "SIZE",
        })
    }
}
