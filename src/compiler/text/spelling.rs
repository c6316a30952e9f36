//! Text that remembers which of its words name values, so that nobody has to find them in it again.

use crate::compiler::ir::ValueId;
use serde::Serialize;
use std::ops::Add;

/// Part of a line of IR.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum IrWord {
    Text(String),
    /// `v7`, or `v7@R5` once it has a location.
    Value {
        value: u32,
        text: String,
    },
}

/// Some IR as text. `+` makes it longer.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Spelling(pub Vec<IrWord>);

impl Spelling {
    pub(super) fn of(text: &str) -> Self {
        Self::default() + text
    }

    pub(super) fn of_value(value: ValueId, text: String) -> Self {
        Self(vec![IrWord::Value { value: value.raw(), text }])
    }

    pub(super) fn joined(parts: &mut dyn Iterator<Item = Self>, between: &str) -> Self {
        parts.reduce(|all, part| all + between + part).unwrap_or_default()
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|(IrWord::Text(text) | IrWord::Value { text, .. })| text.as_str()).collect()
    }

    /// Whether both say the same of the same values, wherever those are kept.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        let agree = |pair| match pair {
            (&IrWord::Value { value, .. }, &IrWord::Value { value: other, .. }) => value == other,
            (word, other) => word == other,
        };
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(agree)
    }
}

impl Add<&str> for Spelling {
    type Output = Self;

    fn add(mut self, more: &str) -> Self {
        match self.0.last_mut() {
            Some(IrWord::Text(text)) => text.push_str(more),
            _ if more.is_empty() => {}
            _ => self.0.push(IrWord::Text(more.into())),
        }
        self
    }
}

impl Add<String> for Spelling {
    type Output = Self;

    fn add(self, more: String) -> Self {
        self + more.as_str()
    }
}

impl Add for Spelling {
    type Output = Self;

    fn add(mut self, more: Self) -> Self {
        for word in more.0 {
            match word {
                IrWord::Text(text) => self = self + text,
                value => self.0.push(value),
            }
        }
        self
    }
}
