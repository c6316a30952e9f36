//! A variant for each student.
//!
//! Each key of `[variant]` is one *draw*: from a range, from a list, or from rows of values that belong together. A
//! draw depends only on the seed, the student and its own key, so a handout can leave out the draws and the columns
//! that students have no use for, and still give each of them what the grader will.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use super::document::Document;
use super::student;
use crate::vm::project::archive::Entries;
use crate::vm::{ProjectError, Source};

pub const VARIANT: &str = "variant";

/// These say which thing is meant, and so are the same for every student.
const NAMING_KEYS: [&str; 8] = ["title", "name", "needs", "key", "question", "answer", "locked", "policy_file"];
/// TOML has no placeholder for a number, so here a string that has been filled in is read as one.
const NUMBER_KEYS: [&str; 5] = ["at_least", "at_most", "percent_of_baseline", "line", "visit"];

/// The SHA-256 of some texts, each with a zero byte after it.
pub fn hash(parts: &[&str]) -> u128 {
    let digest = Sha256::digest(parts.join("\0") + "\0");
    digest[..16].iter().fold(0, |number, &byte| number << 8 | u128::from(byte))
}

/// A value without its quotes.
pub fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// What each `{{name}}` stands for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values(BTreeMap<String, String>);

impl Values {
    /// `None` if it has no placeholder. Braces around anything else, as in Java's `{{1, 2}}`, stay.
    fn fill(&self, mut rest: &str) -> Option<String> {
        let (mut filled, mut found) = (String::new(), false);
        while let Some(start) = rest.find("{{") {
            let after = |name: &String| rest[start + 2..].strip_prefix(name.as_str())?.strip_prefix("}}");
            let placeholder = self.0.iter().find_map(|(name, value)| Some((value.as_str(), after(name)?)));
            let (value, after) = placeholder.unwrap_or(("{", &rest[start + 1..]));
            found |= placeholder.is_some();
            filled.extend([&rest[..start], value]);
            rest = after;
        }
        found.then(|| filled + rest)
    }

    pub fn fill_files(&self, mut files: Entries) -> Entries {
        for bytes in files.values_mut().filter(|_| !self.0.is_empty()) {
            if let Some(filled) = Source::decode("", bytes, None).ok().and_then(|source| self.fill(&source.text)) {
                *bytes = filled.into();
            }
        }
        files
    }

    /// The strings keep their places in the file, so that a mistake in one variant is reported with its line.
    pub fn fill_table<'a>(&'a self, table: &mut DeTable<'a>) {
        for (key, value) in table.iter_mut() {
            self.fill_value(key.get_ref(), value.get_mut());
        }
    }

    fn fill_value<'a>(&'a self, key: &str, value: &mut DeValue<'a>) {
        match value {
            DeValue::Table(table) => self.fill_table(table),
            DeValue::Array(items) => items.iter_mut().for_each(|item| self.fill_value(key, item.get_mut())),
            DeValue::String(text) if NUMBER_KEYS.contains(&key) => {
                let name = text.strip_prefix("{{").and_then(|it| it.strip_suffix("}}"));
                if let Some(number) = name.and_then(|name| DeValue::parse(self.0.get(name)?).ok()) {
                    *value = number.into_inner();
                }
            }
            DeValue::String(text) if !NAMING_KEYS.contains(&key) => {
                if let Some(filled) = self.fill(text) {
                    *text = filled.into();
                }
            }
            _ => {}
        }
    }

    fn fill_answer(&self, answer: &Value) -> Value {
        match answer {
            Value::Array(parts) => Value::Array(parts.iter().map(|part| self.fill_answer(part)).collect()),
            _ => answer.as_str().and_then(|text| self.fill(text)).map_or_else(|| answer.clone(), Value::String),
        }
    }
}

#[derive(Clone, Debug)]
enum Draw {
    Range {
        from: i64,
        to: i64,
    },
    /// A list is rows with one column, which is named by its key.
    Rows(Vec<Values>),
}

impl Draw {
    fn read(key: &str, value: &Value) -> Option<Self> {
        if let Value::Table(range) = value {
            let (from, to) = (range.get("from")?.as_integer()?, range.get("to")?.as_integer()?);
            return (range.len() == 2 && from <= to).then_some(Self::Range { from, to });
        }
        let cell =
            |name: &str, value: &Value| (!value.is_table() && !value.is_array()).then(|| (name.into(), text_of(value)));
        let row = |item: &Value| match item {
            Value::Table(row) => row.iter().map(|(name, value)| cell(name, value)).collect::<Option<_>>().map(Values),
            _ => cell(key, item).map(|cell| Values([cell].into())),
        };
        let rows: Vec<Values> = value.as_array()?.iter().map(row).collect::<Option<_>>()?;
        let first = rows.first()?;
        rows.iter().all(|row| row.0.keys().eq(first.0.keys())).then_some(Self::Rows(rows))
    }

    /// The values that a number picks.
    fn pick(&self, key: &str, number: u128) -> Values {
        match self {
            &Self::Range { from, to } => {
                let offset = number % (u128::from(to.abs_diff(from)) + 1);
                Values([(key.into(), from.wrapping_add_unsigned(offset as u64).to_string())].into())
            }
            Self::Rows(rows) => rows[(number % rows.len() as u128) as usize].clone(),
        }
    }

    fn names(&self, key: &str) -> impl Iterator<Item = String> + use<> {
        self.pick(key, 0).0.into_keys()
    }
}

fn mentions(text: &str, name: &str) -> bool {
    text.contains(&["{{", name, "}}"].concat())
}

/// What `by` may say. With several names to choose from, a student could pick the one that has a friend's variant.
const NAMES_OF_A_STUDENT: [&str; 4] = ["id", "email", "username", "name"];

#[derive(Clone, Debug)]
pub struct Variants {
    seed: String,
    /// Which of a student's names decides the variant, if the lecturer has said.
    pub by: Option<String>,
    draws: Vec<(String, Draw)>,
}

impl Variants {
    pub fn read(written: &Document, table: &Table) -> Result<Option<Self>, ProjectError> {
        let document = written.parse()?;
        let (Some(declared), Some(spanned)) = (table.get(VARIANT), document.get_ref().get(VARIANT)) else {
            return Ok(None);
        };
        let error = |key: &str, cause: &str| written.error(spanned.get_ref().get(key).unwrap_or(spanned).span(), cause);
        let seed = declared.get("seed").ok_or_else(|| error("", "[variant] needs a seed, as in seed = \"autumn\""))?;
        let by = declared.get("by").map(text_of);
        if by.as_deref().is_some_and(|by| !NAMES_OF_A_STUDENT.contains(&by)) {
            return Err(error("by", &format!("by must be one of {NAMES_OF_A_STUDENT:?}")));
        }
        let (mut draws, mut names) = (Vec::new(), Vec::new());
        for (key, value) in declared.as_table().into_iter().flatten().filter(|(key, _)| *key != "seed" && *key != "by")
        {
            let draw = Draw::read(key, value).ok_or_else(|| {
                let forms =
                    "a list, a range such as { from = 1, to = 9 }, or a list of rows that all have the same keys";
                error(key, &format!("{key} must be {forms}"))
            })?;
            for name in draw.names(key) {
                if names.contains(&name) {
                    return Err(error(key, &format!("{name} is declared twice")));
                }
                names.push(name);
            }
            draws.push((key.clone(), draw));
        }
        Ok(Some(Self { seed: text_of(seed), by, draws }))
    }

    fn values(&self, number: &dyn Fn(&str, &Draw) -> u128) -> Values {
        Values(self.draws.iter().flat_map(|(key, draw)| draw.pick(key, number(key, draw)).0).collect())
    }

    pub fn values_for(&self, id: &str) -> Values {
        self.values(&|key, _| hash(&[&self.seed, &student::normalised(id), key]))
    }

    /// Variants that between them have every row, and both ends of every range.
    pub fn extremes(&self) -> impl Iterator<Item = Values> {
        let rows = self.draws.iter().map(|(_, draw)| if let Draw::Rows(rows) = draw { rows.len() } else { 2 });
        (0..rows.max().unwrap_or(0) as u128).map(|turn| {
            self.values(&|_, draw| match draw {
                Draw::Range { from, to } => turn % 2 * u128::from(to.abs_diff(*from)),
                Draw::Rows(_) => turn,
            })
        })
    }

    /// Three different variants, and more while they bring a row that none before had, up to fifty.
    pub fn sample_students(&self) -> Vec<String> {
        let (mut ids, mut seen) = (Vec::new(), Vec::<Values>::new());
        let has = |values: &Values, row: &Values| row.0.iter().all(|(name, value)| values.0.get(name) == Some(value));
        let rows = || self.draws.iter().flat_map(|(_, draw)| if let Draw::Rows(rows) = draw { &rows[..] } else { &[] });
        for id in (1..=1000).map(|number| format!("student{number}")) {
            let values = self.values_for(&id);
            let has_new_row = rows().any(|row| has(&values, row) && !seen.iter().any(|earlier| has(earlier, row)));
            if ids.len() < 3 && !seen.contains(&values) || ids.len() < 50 && has_new_row {
                ids.push(id);
                seen.push(values);
            }
        }
        ids
    }

    /// Returns `seal` of an answer. If that depends on the variant, it is a placeholder for a new column of the rows.
    pub fn derive(&mut self, answer: &Value, seal: &dyn Fn(&Value) -> String) -> Result<String, String> {
        let text = answer.to_string();
        let mut used = self.draws.iter_mut().filter(|(key, draw)| draw.names(key).any(|name| mentions(&text, &name)));
        match (used.next(), used.next()) {
            (None, _) => Ok(seal(answer)),
            (Some((key, Draw::Rows(rows))), None) => {
                let column =
                    format!("digest {} of {key}", rows[0].0.keys().filter(|it| it.starts_with("digest ")).count());
                for row in rows {
                    row.0.insert(column.clone(), seal(&row.fill_answer(answer)));
                }
                Ok(["{{", &column, "}}"].concat())
            }
            _ => Err(
                "the answer of a visible check may use the values of only one list, or one set of rows, and no range"
                    .into(),
            ),
        }
    }

    /// `[variant]`, with only the values that these keys and files use.
    pub fn used_by(&self, table: &Table, files: &Entries) -> Table {
        let mut texts = vec![Value::Table(table.clone()).to_string()];
        texts.extend(files.values().filter_map(|bytes| Some(Source::decode("", bytes, None).ok()?.text)));
        let mut declared = Table::new();
        declared.insert("seed".into(), self.seed.clone().into());
        declared.extend(self.by.clone().map(|by| ("by".into(), by.into())));
        for (key, draw) in &self.draws {
            let used: Vec<String> = draw.names(key).filter(|name| texts.iter().any(|it| mentions(it, name))).collect();
            let table = |cells: Vec<(String, Value)>| Value::Table(cells.into_iter().collect());
            let row =
                |row: &Values| table(used.iter().map(|name| (name.clone(), row.0[name].clone().into())).collect());
            let value = match draw {
                _ if used.is_empty() => continue,
                &Draw::Range { from, to } => table(vec![("from".into(), from.into()), ("to".into(), to.into())]),
                Draw::Rows(rows) => Value::Array(rows.iter().map(row).collect()),
            };
            declared.insert(key.clone(), value);
        }
        declared
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_declared_names_are_filled_in_and_only_once() {
        let values = Values([("n".into(), "7".into()), ("m".into(), "{{n}}".into())].into());
        assert_eq!(
            values.fill("{{{n}}, 2}, {{1, 2}}, {{m}} {{k}} {{").as_deref(),
            Some("{7, 2}, {{1, 2}}, {{n}} {{k}} {{")
        );
        assert_eq!(values.fill("{{ n }}"), None);
    }

    /// A change here would give every student of a running course another variant.
    #[test]
    fn the_hash_is_the_start_of_sha_256() {
        assert_eq!(hash(&["autumn", "ada", "size"]), 0xb5cc541a937a0d476d810e511a3bc9b5);
    }
}
