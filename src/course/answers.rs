//! Short and multiple-choice questions, and the file in which students answer them.
//!
//! An answer is compared by the digest of its plain form, so the same code judges it by the lecturer's copy, which has
//! the right answer, and by a handout, which has only the digest.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use toml::{Spanned, Table, Value};

use super::check::{Definition, RightAnswer};
use super::document::toml_error;
use super::judge::Finding;
use super::report::excerpt;
use super::variants::{hash, text_of};
use crate::vm::{ProjectError, Source};

pub const ANSWERS: &str = "answers.toml";

/// Each answer by its key. One that is a list has several parts.
pub type Given = BTreeMap<String, Vec<String>>;
/// The answers, or why the file cannot be read.
pub type Answers = Result<Given, ProjectError>;

/// What students are asked. It is declared apart from its check, which may be hidden.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct Question {
    /// Its key in `answers.toml`.
    pub key: String,
    /// Markdown.
    pub text: String,
    #[serde(default)]
    pub choices: Vec<String>,
    /// Whether more than one of the choices may be right.
    #[serde(default)]
    pub several: bool,
}

fn parts(answer: &Value) -> Vec<String> {
    answer.as_array().map_or_else(|| vec![text_of(answer)], |items| items.iter().map(text_of).collect())
}

/// Puts quotes around a value that has none, such as `FP-40`, `1,000` or `[a, c]`.
fn quoted(line: &str) -> Option<String> {
    let (key, value) = line.split('#').next()?.split_once('=')?;
    let is_bare = !value.contains(['"', '\'', '\u{201c}', '\u{201d}', '\u{2018}', '\u{2019}']);
    let is_whole = value.contains('[') == value.contains(']');
    (is_bare && is_whole && !key.contains(['"', '\''])).then(|| format!("{key}= '{}'", value.trim()))
}

pub fn parse(file: Option<&[u8]>) -> Answers {
    let text = Source::decode(ANSWERS, file.unwrap_or_default(), None)?.text;
    let table = text.parse::<Table>().or_else(|_| {
        let text: String = text.lines().map(|line| quoted(line).unwrap_or_else(|| line.into()) + "\n").collect();
        let cure = "; write each answer in straight quotes, as in x = \"FP-40\"";
        text.parse().map_err(|error| toml_error(ANSWERS, &text, &error, cure))
    })?;
    Ok(table.iter().map(|(key, answer)| (key.clone(), parts(answer))).collect())
}

/// Without case, spaces or quotes. A number is spelt in one way.
pub fn plain(text: &str) -> String {
    let text = text.to_lowercase().replace(|c: char| c.is_whitespace() || "`'\"".contains(c), "");
    let text = text.replace(['\u{2212}', '\u{2013}'], "-");
    let digits = text.replace('_', "");
    let (sign, unsigned) = digits.split_at(usize::from(digits.starts_with(['+', '-'])));
    let (radix, unsigned) = [(16, "0x"), (2, "0b")]
        .iter()
        .find_map(|(radix, it)| Some((*radix, unsigned.strip_prefix(it)?)))
        .unwrap_or((10, unsigned));
    let integer = i64::from_str_radix(&[sign, unsigned].concat(), radix).ok().map(|it| it.to_string());
    integer.or_else(|| digits.parse::<f64>().ok().filter(|it| it.abs() < 1e15).map(|it| it.to_string())).unwrap_or(text)
}

/// What a short answer may mean, the likeliest first. A comma may group digits, part a list or stand for a point.
pub fn forms(answer: &str) -> Vec<String> {
    let answer = answer.trim();
    let answer = answer.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(answer);
    let list = |items: &mut dyn Iterator<Item = &str>| items.map(plain).collect::<Vec<_>>().join(",");
    let mut forms = vec![list(&mut answer.split(',')), list(&mut answer.split_whitespace())];
    if let Some((first, groups)) = answer.split_once(',').filter(|(first, _)| first.parse::<i64>().is_ok()) {
        let whole = groups.split('.').next().unwrap_or_default();
        if first != "0" && whole.split(',').all(|it| it.len() == 3 && it.bytes().all(|byte| byte.is_ascii_digit())) {
            forms.insert(0, plain(&answer.replace(',', "")));
        } else if !groups.starts_with(' ') {
            forms.push(plain(&answer.replace(',', ".")));
        }
    }
    forms
}

/// The same, in whatever order they are given.
fn as_set(mut items: Vec<String>) -> String {
    items.sort();
    items.dedup();
    items.join("\n")
}

impl Question {
    pub fn fault(&self) -> Option<&'static str> {
        let choices: Vec<String> = self.choices.iter().map(|it| plain(it)).collect();
        if self.key.is_empty() || !self.key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)) {
            Some("a key is made of the letters a to z, digits, _ and -")
        } else if choices.len() == 1 || choices.len() > 26 || self.several && choices.is_empty() {
            Some("it must have from 2 to 26 choices")
        } else {
            let is_repeated = (0..choices.len()).any(|index| choices[..index].contains(&choices[index]));
            is_repeated.then_some("two of its choices differ only in case or spaces")
        }
    }

    /// Choices go by the letters from `a` too, unless one of them is itself a letter.
    fn letter(&self, choice: usize) -> Option<String> {
        let is_letter = |text: &String| matches!(plain(text).as_bytes(), [b'a'..=b'z']);
        (!self.choices.iter().any(is_letter)).then(|| char::from(b'a' + choice as u8).into())
    }

    /// The choices that an answer names, if it names nothing else.
    pub fn picked(&self, answer: &[String]) -> Option<Vec<usize>> {
        let find = |text: &str| {
            let text = plain(text);
            let letter = Some(text.trim_matches(['(', ')', '.']).to_owned());
            (0..self.choices.len()).find(|&it| plain(&self.choices[it]) == text || self.letter(it) == letter)
        };
        answer
            .iter()
            .map(|part| find(part))
            .collect::<Option<_>>()
            .or_else(|| answer.join(",").split([',', ' ', '[', ']']).filter(|it| !it.is_empty()).map(find).collect())
    }

    /// Each way in which a lecturer might have written what this answer says.
    fn readings(&self, answer: &[String]) -> Vec<String> {
        if self.choices.is_empty() {
            return forms(&answer.join(", "));
        }
        let Some(picked) = self.picked(answer) else { return Vec::new() };
        let texts = picked.iter().map(|&it| plain(&self.choices[it])).collect();
        vec![as_set(texts), as_set(picked.iter().filter_map(|&it| self.letter(it)).collect())]
    }

    /// It does not look at the choices' texts, which may differ from student to student.
    fn reading_of_right_answer(&self, right: &Value) -> String {
        match self.choices.is_empty() {
            true => forms(&parts(right).join(", ")).swap_remove(0),
            false => as_set(parts(right).iter().map(|part| plain(part)).collect()),
        }
    }

    pub fn try_right_answer(&self, right: &Value) -> Result<(), String> {
        let (reading, parts) = (self.reading_of_right_answer(right), parts(right));
        if reading.is_empty() || right.is_table() {
            Err("its right answer must be a text, a number or a list, and not empty".into())
        } else if !self.readings(&parts).contains(&reading) {
            Err(format!("{right} is not a choice's letter or text, or a list of either"))
        } else if parts.len() > 1 && !self.choices.is_empty() && !self.several {
            Err("it has several right choices, so its question needs several = true".into())
        } else {
            Ok(())
        }
    }

    /// Salted, so that one answer has another digest in every question.
    fn digest(&self, title: &str, reading: &str) -> String {
        let digest = hash(&[title, &self.key, reading]);
        format!("{:016x}{:016x}", (digest >> 64) as u64, digest as u64)
    }

    pub fn digest_of_right_answer(&self, title: &str, right: &Value) -> String {
        self.digest(title, &self.reading_of_right_answer(right))
    }
}

impl Definition {
    pub fn question(&self, key: &str) -> Option<&Question> {
        self.questions.iter().map(Spanned::get_ref).find(|question| question.key == key)
    }

    /// The `answers.toml` of a starter that has none of its own.
    pub fn blank_answers(&self) -> String {
        let comment = |text: &str| {
            text.trim().lines().map(|it| format!("# {it}").trim_end().to_owned() + "\n").collect::<String>()
        };
        let blank = |question: &Question| {
            let mut lines = comment(&question.text);
            for (index, choice) in question.choices.iter().enumerate() {
                lines += &comment(&format!("{} {choice}", question.letter(index).map_or("-".into(), |it| it + ")")));
            }
            let hint = if question.several { "# Give all that are right, with commas between them.\n" } else { "" };
            format!("{lines}{hint}{} = \"\"\n", question.key)
        };
        self.questions.iter().map(|it| blank(it.get_ref())).collect::<Vec<_>>().join("\n")
    }

    /// `tells` is whether a wrong answer is told the right one.
    pub fn judge_answer(&self, right: &RightAnswer, given: &Given, tells: bool) -> Finding {
        let key = &right.question;
        let answer = given.get(key).filter(|parts| !parts.concat().trim().is_empty());
        let Some((question, answer)) = self.question(key).zip(answer) else {
            return Finding::new(false, format!("{ANSWERS} has no answer for {key}."));
        };
        let mut digests = right.digests.clone();
        digests.extend(right.is.iter().chain(&right.or).map(|it| question.digest_of_right_answer(&self.title, it)));
        let readings = question.readings(answer);
        let holds = readings.iter().any(|reading| digests.contains(&question.digest(&self.title, reading)));
        let verdict = match right.is.as_ref().filter(|_| tells) {
            _ if holds => "is right".into(),
            _ if readings.is_empty() => "is not among the choices".into(),
            Some(right) => format!("is wrong. The right answer is {right}"),
            None => "is wrong".into(),
        };
        Finding::new(holds, format!("The answer {:?} for {key} {verdict}.", excerpt(&answer.join(", "), 200)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(choices: &[&str], right: &str, typed: &str) -> bool {
        let choices = choices.iter().map(|it| it.to_string()).collect();
        let question = Question { key: "x".into(), text: String::new(), choices, several: true };
        let right = &format!("x = {right}").parse::<Table>().unwrap()["x"];
        question.try_right_answer(right).unwrap();
        let given = parse(Some(format!("\u{feff}# x = 1\r\nx = {typed} # mine\r\n").as_bytes())).unwrap();
        question.readings(&given["x"]).contains(&question.reading_of_right_answer(right))
    }

    #[test]
    fn a_short_answer_is_read_however_it_is_typed() {
        for (right, same, others) in [
            (
                "1200",
                &["1200", "1,200", "'1 200'", "1_200", "0x4B0", "1200.0", "1.2e3", "01200"][..],
                &["1.200", "120", ""][..],
            ),
            ("-0.5", &["-.5", "\u{2212}0.50", "-0,5"], &["0.5"]),
            ("1", &["+1"], &["1,000", "1, 0"]),
            ("'Scalar replacement'", &["scalar  REPLACEMENT", "\" scalarreplacement\""], &["scalar"]),
            ("[1, 200, 3]", &["[1,200,3]", "1, 200, 3", "1 200 3", "['1', '0xc8', 3]"], &["[3, 200, 1]", "12003"]),
        ] {
            assert_eq!(same.iter().find(|typed| !accepts(&[], right, typed)), None, "{right}");
            assert_eq!(others.iter().find(|typed| accepts(&[], right, typed)), None, "{right}");
        }
    }

    #[test]
    fn a_choice_goes_by_its_letter_or_its_text() {
        let choices = ["The heap", "A register, if one is free", "`null`"];
        for right in ["['b', 'c']", "['null', 'A register, if one is free']"] {
            for typed in ["[b, c]", "C, B", "'c) b)'", "['NULL', 'a register, if one is free']"] {
                assert!(accepts(&choices, right, typed), "{right}: {typed}");
            }
            assert!(["b", "a, b, c", "b, c, d"].iter().all(|typed| !accepts(&choices, right, typed)));
        }
        assert!(accepts(&["b", "a"], "'a'", "a") && !accepts(&["b", "a"], "'a'", "b"));
    }
}
