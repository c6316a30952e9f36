//! Enums that a user picks from.

/// Declares a choice that is spelt the same on the command line, in JSON and in TypeScript.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, clap::ValueEnum)]
        #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $text)] #[value(name = $text)] $variant,)*
        }

        impl $name {
            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }

        impl $crate::choice::Choice for $name {
            const ALL: &[Self] = &[$(Self::$variant),*];
            const NAMES: &str = concat!($("|", $text),*).split_at(1).1;
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

pub(crate) use choice;

/// What [`choice`] lists about an enum.
pub trait Choice: Sized + 'static {
    const ALL: &[Self];
    /// The spellings as a usage line gives them: `wasm|stepper`.
    const NAMES: &str;
}
