//! What the page shows of a handout's checks and questions.

use serde::Serialize;
use tsify::Tsify;

use super::Assignment;
use super::answers;
use crate::vm::ProjectError;
use crate::vm::measured::LineVisit;

pub use super::answers::{ANSWERS, Question};
pub use super::student::ID_FILE;

#[derive(Serialize, Tsify)]
pub struct ShownCheck {
    name: String,
    /// Whether its points also depend on a hidden check.
    needs_hidden: bool,
    /// One that is only about an answer has no moment to show.
    needs_run: bool,
    /// Its moment, if that is no event.
    visit: Option<LineVisit>,
}

/// What `answers.toml` says to one question.
#[derive(Serialize, Tsify)]
pub struct ShownAnswer {
    text: String,
    /// The choices that it names, or null if it names something else.
    picked: Option<Vec<usize>>,
}

impl Assignment {
    pub(crate) fn shown_checks(&self) -> Vec<ShownCheck> {
        let shown = self.checks().map(|check| ShownCheck {
            name: check.name.clone(),
            needs_hidden: check.needs_hidden,
            needs_run: check.needs_run(),
            visit: self.visit_of(check),
        });
        shown.collect()
    }

    pub(crate) fn questions(&self) -> Vec<Question> {
        self.definition.questions.iter().map(|it| it.get_ref().clone()).collect()
    }
}

/// One for each question.
pub fn read_answers(questions: &[Question], file: &[u8]) -> Result<Vec<ShownAnswer>, ProjectError> {
    let given = answers::parse(Some(file))?;
    let shown = |question: &Question| {
        let parts = given.get(&question.key).map_or(&[][..], |parts| parts);
        ShownAnswer { text: parts.join(", "), picked: question.picked(parts) }
    };
    Ok(questions.iter().map(shown).collect())
}
