//! A TOML file that can say on which line any of its values stands.

use std::ops::Range;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use crate::vm::{ProjectError, Source};

/// A file's text, and the name that messages call it.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub name: String,
    pub text: String,
}

fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// A TOML error on one line, with the file and the line's number.
pub fn toml_error(name: &str, text: &str, error: &toml::de::Error, cure: &str) -> ProjectError {
    let line = line_at(text, error.span().map_or(0, |span| span.start));
    ProjectError(format!("{name}:{line}: {}{cure}", error.message().trim_end()))
}

/// No option names the encoding of a course's own files, so the cure for one that cannot be decoded is another.
pub fn without_encoding_option(error: ProjectError) -> ProjectError {
    error.undecodable().map(|cause| ProjectError(format!("{cause}; save the file as UTF-8"))).unwrap_or(error)
}

impl Document {
    pub fn new(name: &str, bytes: &[u8]) -> Result<Self, ProjectError> {
        let text = Source::decode(name, bytes, None).map_err(without_encoding_option)?.text;
        Ok(Self { name: name.into(), text: text.replace("\r\n", "\n") })
    }

    pub fn error(&self, span: Range<usize>, cause: &str) -> ProjectError {
        ProjectError(format!("{}:{}: {cause}", self.name, line_at(&self.text, span.start)))
    }

    pub fn malformed(&self, error: toml::de::Error) -> ProjectError {
        let span = error.span().unwrap_or_default();
        // A word processor makes these of the quotes that are typed into it.
        let curly = ['\u{201c}', '\u{201d}', '\u{2018}', '\u{2019}'];
        if self.text.get(span.start..).is_some_and(|rest| rest.starts_with(curly)) {
            return self.error(span, "a text has to be in straight quotes, as in \"this\"");
        }
        // After an unknown key or value, serde lists the known ones, each in backticks too.
        let mut quoted = error.message().split('`').skip(1).step_by(2);
        if let Some((start, _)) = error.message().split_once(", expected").filter(|it| it.0.starts_with("unknown"))
            && let guess = did_you_mean(quoted.next().unwrap_or_default(), quoted)
            && !guess.is_empty()
        {
            return self.error(span, &(start.to_owned() + &guess));
        }
        toml_error(&self.name, &self.text, &error, "")
    }

    pub fn parse(&self) -> Result<Spanned<DeTable<'_>>, ProjectError> {
        DeTable::parse(&self.text).map_err(|error| self.malformed(error))
    }

    /// All its keys as they are written. The version is looked at first: a later format may have keys that this one
    /// would call misspelt.
    pub fn table(&self, latest_version: u32) -> Result<toml::Table, ProjectError> {
        let table = toml::Table::deserialize(Deserializer::from(self.parse()?)).map_err(|it| self.malformed(it))?;
        match table.get("version").and_then(toml::Value::as_integer) {
            Some(version) if !(1..=i64::from(latest_version)).contains(&version) => {
                let cause = format!("this file has version {version}, and this Siphon reads up to {latest_version}");
                Err(self.mistake("version", cause))
            }
            _ => Ok(table),
        }
    }

    pub fn read_as<T: DeserializeOwned>(&self, latest_version: u32) -> Result<T, ProjectError> {
        self.table(latest_version)?;
        T::deserialize(Deserializer::from(self.parse()?)).map_err(|it| self.malformed(it))
    }

    /// A mistake in the value at a path such as `step.0.event`, or in the nearest table around it if it is not there.
    pub fn mistake(&self, path: &str, cause: impl AsRef<str>) -> ProjectError {
        let root = self.parse().ok().map(|table| DeValue::Table(table.into_inner()));
        let (mut value, mut span) = (root.as_ref(), 0..0);
        for key in path.split('.') {
            let inner = value.and_then(|it| key.parse::<usize>().map_or(it.get(key), |index| it.get(index)));
            let Some(inner) = inner else { break };
            (value, span) = (Some(inner.get_ref()), inner.span());
        }
        self.error(span, cause.as_ref())
    }
}

/// A question that names the likeliest of `known`, if any is near what was typed.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let nearest = known.into_iter().min_by_key(|name| strsim::damerau_levenshtein(typed, name));
    let near = nearest.filter(|name| strsim::damerau_levenshtein(typed, name) <= 1 + typed.len() / 4);
    near.map_or(String::new(), |name| format!("; did you mean {name:?}?"))
}
