//! Students' answers about frames, held against the real words at a line or after a deoptimisation.

use super::answers::{ANSWERS, Given, forms, plain};
use super::check::FrameQuestion;
use super::judge::{Finding, Run, names};
use super::report::excerpt;
use crate::events::{EventBody, FrameTier, StackPicture};

/// A location in a frame, as an answer names it.
#[derive(Debug, PartialEq)]
pub enum FrameLocation {
    Register(String),
    /// Bytes from the frame pointer of the method's own frame.
    Word(i64),
}

impl FrameLocation {
    pub fn parse(answer: &str) -> Option<Self> {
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

/// What a picture says of a question.
struct Truth {
    /// Such as `the compiled frame of Main::sum`.
    frame: String,
    /// Each word that has the variable, or the one that was named, with its value.
    words: Vec<(FrameLocation, String)>,
    is_ambiguous: bool,
}

/// Looks in the youngest frame of the method or, if none is named, in the youngest of all.
fn look(picture: &StackPicture, question: &FrameQuestion) -> Option<Truth> {
    let (index, frame, method) = (0..).zip(&picture.frames).find_map(|(index, frame)| {
        let mut methods = frame.activations.iter().rev().map(|it| &it.method);
        Some((index, frame, methods.find(|it| question.method.as_ref().is_none_or(|wanted| names(wanted, it)))?))
    })?;
    let (named, mut words) = (question.word.as_deref().and_then(FrameLocation::parse), Vec::new());
    for word in picture.words.iter().chain(&picture.registers) {
        for meaning in word.meanings.iter().filter(|it| it.frame == index) {
            let location = match &word.register {
                Some(name) => FrameLocation::Register(name.to_uppercase()),
                None => FrameLocation::Word(i64::from(word.address) - i64::from(frame.fp)),
            };
            let value = meaning.literal.as_ref().or(meaning.value.as_ref());
            let is_meant = match &named {
                Some(named) => *named == location && value.is_some(),
                None => meaning.variable == question.variable,
            };
            words.extend(is_meant.then(|| (location, value.cloned().unwrap_or_default())));
        }
    }
    let tier = if frame.tier == FrameTier::Compiled { "compiled" } else { "interpreted" };
    // Compiled code has one place for a value, and the picture does not say whose variable that is.
    let is_ambiguous = named.is_none() && frame.activations.len() > 1 && words.len() > 1;
    (!words.is_empty()).then(|| Truth { frame: format!("the {tier} frame of {method}"), words, is_ambiguous })
}

/// Judges an answer at the question's line, or by the first deoptimisation that rebuilds the method with that alive.
/// `tells` is whether a wrong answer is told the right one.
pub fn judge(question: &FrameQuestion, answers: &Given, run: &Run, tells: bool) -> Finding {
    let FrameQuestion { answer: key, variable, word, .. } = question;
    let method = question.method.as_deref().unwrap_or("*");
    let asked = variable.clone().unwrap_or_else(|| format!("a value in {}", word.as_deref().unwrap_or_default()));
    let (event, truth, when) = if let (Some(file), Some(line)) = (&question.file, question.line) {
        let when = format!("at visit {} to {file}:{line}", question.visit.unwrap_or(1));
        let Some(picture) = &run.picture else {
            return Finding::new(
                false,
                format!("The question is about the frame {when}, and the run made {} visits.", run.visits),
            );
        };
        let Some(truth) = look(picture, question) else {
            return Finding::new(false, format!("The frame does not hold {asked} {when}."));
        };
        (None, truth, when)
    } else {
        let rebuilt = run.events.iter().enumerate().find_map(|(index, event)| match &event.body {
            EventBody::Deopt(deopt) if deopt.frames.iter().any(|frame| names(method, &frame.method)) => {
                Some((index, look(&deopt.stages.last()?.picture, question)?))
            }
            _ => None,
        });
        let Some((event, truth)) = rebuilt else {
            return Finding::new(false, format!("No deoptimisation rebuilt a frame of {method} that holds {asked}."));
        };
        (Some(event), truth, "once it has been rebuilt".into())
    };
    let answer = excerpt(answers.get(key).map(|parts| parts.join(", ")).unwrap_or_default().trim(), 40);
    let (Truth { frame, words, is_ambiguous }, location) = (truth, FrameLocation::parse(&answer));
    if is_ambiguous {
        let cause = format!("several of the methods inlined in {frame} have a variable {asked}");
        return Finding::new(
            false,
            format!("The question has no one answer: {cause}. The lecturer has to rename one."),
        );
    }
    let is_right = |(place, value): &(FrameLocation, String)| match word {
        Some(_) => forms(&answer).contains(&plain(value)),
        None => location.as_ref() == Some(place),
    };
    let holds = words.iter().any(is_right);
    let verb = if holds { "holds" } else { "does not hold" };
    let mut message = match word {
        _ if answer.is_empty() => format!("{ANSWERS} has no answer for {key}."),
        Some(word) => format!("{word} {verb} {answer} in {frame}, {when}."),
        None if location.is_some() => format!("{answer} {verb} {asked} in {frame}, {when}."),
        None => format!("{answer:?} is neither a register, such as R20, nor a word, such as FP-40."),
    };
    if tells && !holds {
        let right = match &words[0] {
            (_, value) if word.is_some() => value.clone(),
            (FrameLocation::Register(name), _) => name.clone(),
            (FrameLocation::Word(offset), _) => format!("FP{offset:+}"),
        };
        message += &format!(" The right answer is {right}.");
    }
    Finding { holds, message, event }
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
