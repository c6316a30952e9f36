//! Students' answers about frames, held against the words of a real deoptimisation.

use std::collections::BTreeMap;

use super::assignment::toml_error;
use super::check::FrameQuestion;
use super::judge::{Finding, names};
use super::report::excerpt;
use crate::events::{EventBody, EventLog, StackPicture};
use crate::vm::{ProjectError, Source};

pub const ANSWERS: &str = "answers.toml";

/// Each answer by its key, or why the file cannot be read.
pub type Answers = Result<BTreeMap<String, String>, ProjectError>;

pub fn parse(file: Option<&[u8]>) -> Answers {
    let text = Source::decode(ANSWERS, file.unwrap_or_default(), None)?.text;
    toml::from_str(&text).map_err(|error| {
        let cause =
            format!("{}; write each answer in straight quotes, as in x = \"FP-40\"", error.message().trim_end());
        toml_error(ANSWERS, &text, error.span(), &cause)
    })
}

/// A location in a frame, as an answer names it.
#[derive(Debug, PartialEq)]
enum FrameLocation {
    Register(String),
    /// Bytes from the frame pointer of the method's own frame.
    Word(i64),
}

impl FrameLocation {
    fn parse(answer: &str) -> Option<Self> {
        let kept = answer.chars().filter(|c| !c.is_whitespace() && !"[]%".contains(*c));
        let text = kept.collect::<String>().to_uppercase().replace(['\u{2212}', '\u{2013}'], "-");
        let Some(offset) = text.strip_prefix("FP") else {
            let is_register = text.starts_with(char::is_alphabetic) && text.chars().all(char::is_alphanumeric);
            return is_register.then_some(Self::Register(text));
        };
        Some(Self::Word(match offset.split_once("0X") {
            _ if offset.is_empty() => 0,
            Some((sign, digits)) => i64::from_str_radix(&format!("{sign}{digits}"), 16).ok()?,
            None => offset.parse().ok()?,
        }))
    }
}

/// Where the variable is, in the youngest frame of the method.
fn locations(picture: &StackPicture, question: &FrameQuestion) -> Vec<FrameLocation> {
    let mut frames = (0..).zip(&picture.frames);
    let Some((index, frame)) =
        frames.find(|(_, it)| it.activations.iter().any(|it| names(&question.method, &it.method)))
    else {
        return Vec::new();
    };
    let holders = picture.words.iter().chain(&picture.registers).filter(|word| {
        word.meanings.iter().any(|it| it.frame == index && it.variable.as_ref() == Some(&question.variable))
    });
    let location = |word: &crate::events::StackWord| match &word.register {
        Some(name) => FrameLocation::Register(name.to_uppercase()),
        None => FrameLocation::Word(i64::from(word.address) - i64::from(frame.fp)),
    };
    holders.map(location).collect()
}

/// Judges an answer by the first deoptimisation that rebuilds the method with the variable alive.
pub fn judge(question: &FrameQuestion, answers: &BTreeMap<String, String>, events: &EventLog) -> Finding {
    let FrameQuestion { answer: key, method, variable } = question;
    let rebuilt = events.iter().enumerate().find_map(|(index, event)| match &event.body {
        EventBody::Deopt(deopt) if deopt.frames.iter().any(|frame| names(method, &frame.method)) => {
            Some((index, locations(&deopt.stages.last()?.picture, question)))
                .filter(|(_, locations)| !locations.is_empty())
        }
        _ => None,
    });
    let Some((event, locations)) = rebuilt else {
        return Finding::new(false, format!("No deoptimisation rebuilt a frame of {method} that holds {variable}."));
    };
    let answer = excerpt(answers.get(key).map_or("", |it| it.trim()), 40);
    let (holds, message) = match FrameLocation::parse(&answer) {
        None if answer.is_empty() => (false, format!("{ANSWERS} has no answer for {key}.")),
        None => (false, format!("{answer:?} is neither a register, such as R20, nor a word, such as FP-40.")),
        Some(location) if locations.contains(&location) => (true, format!("{answer} holds {variable} of {method}.")),
        Some(_) => (false, format!("{answer} does not hold {variable} once {method} has been rebuilt.")),
    };
    Finding { holds, message, event: Some(event) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_is_read_however_it_is_typed() {
        for answer in ["FP-24", "fp - 24", "[%fp-0x18]", "FP\u{2212}24"] {
            assert_eq!(FrameLocation::parse(answer), Some(FrameLocation::Word(-24)), "{answer}");
        }
        assert_eq!(FrameLocation::parse(" r17 "), Some(FrameLocation::Register("R17".into())));
        assert_eq!(
            [FrameLocation::parse("R16 or R17?"), FrameLocation::parse("24"), FrameLocation::parse("FP+")],
            [None, None, None]
        );
    }
}
