//! A TOML file that can say on which line any of its values stands.

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

use crate::course::assignment::toml_error;
use crate::host::FileSystem;
use crate::vm::{ProjectError, Source};

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub name: String,
    text: String,
}

impl Document {
    pub fn new(name: &str, bytes: &[u8]) -> Result<Self, ProjectError> {
        let decoded = Source::decode(name, bytes, None);
        // No option names the encoding of a course's own files.
        let text = decoded
            .map_err(|it| {
                it.undecodable().map_or(it.clone(), |cause| ProjectError(format!("{cause}; save the file as UTF-8")))
            })?
            .text;
        Ok(Self { name: name.into(), text: text.replace("\r\n", "\n") })
    }

    /// A file that has been read before, for the sake of its line numbers. If it has gone, they are all 1.
    pub fn read(files: &mut dyn FileSystem, name: &str) -> Self {
        let read = files.read(name).ok().and_then(|bytes| Self::new(name, &bytes).ok());
        read.unwrap_or_else(|| Self { name: name.into(), text: String::new() })
    }

    /// The version is looked at first: a later format may have keys that this one would call misspelt.
    pub fn parse<T: DeserializeOwned>(&self, latest_version: u32) -> Result<T, ProjectError> {
        let version = self.text.parse::<toml::Table>().ok().and_then(|table| table.get("version")?.as_integer());
        if let Some(version) = version.filter(|version| !(1..=i64::from(latest_version)).contains(version)) {
            let cause = format!("this file has version {version}, and this Siphon reads up to {latest_version}");
            return Err(self.mistake("version", cause));
        }
        toml::from_str(&self.text).map_err(|error| {
            let mut line = self.text.get(error.span().map_or(0, |span| span.start)..).unwrap_or_default().chars();
            let is_curly = line.next().is_some_and(|first| "\u{201c}\u{201d}\u{2018}\u{2019}".contains(first));
            let cause = if is_curly { "a text has to be in straight quotes, as in \"this\"" } else { error.message() };
            toml_error(&self.name, &self.text, error.span(), cause)
        })
    }

    /// A mistake in the value at a path such as `step.0.event`, or in the nearest table around it if it is not there.
    pub fn mistake(&self, path: &str, cause: impl AsRef<str>) -> ProjectError {
        let root = DeTable::parse(&self.text).ok().map(|table| DeValue::Table(table.into_inner()));
        let (mut value, mut span) = (root.as_ref(), None);
        for key in path.split('.') {
            let Some(inner) = value.and_then(|it| key.parse::<usize>().map_or(it.get(key), |index| it.get(index)))
            else {
                break;
            };
            (value, span) = (Some(inner.get_ref()), Some(inner.span()));
        }
        toml_error(&self.name, &self.text, span, cause.as_ref())
    }
}

/// A question that names the likeliest of `known`, if any is near what was typed.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let nearest = known.into_iter().min_by_key(|name| strsim::damerau_levenshtein(typed, name));
    let near = nearest.filter(|name| strsim::damerau_levenshtein(typed, name) <= 1 + typed.len() / 4);
    near.map_or(String::new(), |name| format!("; did you mean {name:?}?"))
}
